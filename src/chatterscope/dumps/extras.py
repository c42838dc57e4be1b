"""The columns that `keep_columns` carries along, from a table's rows or a platform's records."""

import json
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from chatterscope.posts.store import EXTRA
from chatterscope.tables.rows import Rows, header_key

_HOLDERS = ("data", "statuses", "feed", "posts", "tweet", "post", "payload")


def with_extras(posts: pa.Table, names: Sequence[str], columns: Sequence[pa.Array]) -> pa.Table:
    for name, column in zip(names, columns, strict=True):
        posts = posts.append_column(EXTRA + name, column)
    return posts


def extras_of_rows(rows: Rows, names: Sequence[str]) -> list[pa.Array]:
    keys = map(header_key, names)
    return [
        rows.cells(key) if key in rows.columns else pa.nulls(len(rows.lines), pa.string())
        for key in keys
    ]


def extras_of_record(record: Any, posts: int, names: Sequence[str]) -> list[list[str | None]]:
    """The values for each of a record's posts. A path starts at the post, or else at the record."""
    keys = [header_key(name) for name in names]
    return [
        [_field(post, key) or _field(record, key) for key in keys]
        for post in _post_objects(record, posts)
    ]


def _post_objects(record: dict[str, Any], count: int) -> list[Any]:
    held = next((record[name] for name in _HOLDERS if record.get(name)), record)
    if isinstance(held, str) and "event" in record:  # Mastodon's stream
        held = json.loads(held)
    posts = held if isinstance(held, list) else [held]
    if len(posts) != count or not all(isinstance(post, dict) for post in posts):
        return [record] * count
    # A page of Twitter's v2 lists its authors apart, and a Bluesky feed wraps each post.
    includes = record.get("includes")
    users = includes.get("users", ()) if isinstance(includes, dict) else ()
    authors = {user.get("id"): user for user in users}
    if authors:
        return [{"author": authors.get(post.get("author_id")), **post} for post in posts]
    return [post["post"] for post in posts] if held is record.get("feed") else posts


def _field(record: dict[str, Any], key: str) -> str | None:
    for name, value in record.items():
        start = header_key(name)
        if start == key and value is not None:
            text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            return text.encode(errors="replace").decode().strip() or None
        inside = isinstance(value, dict) and key.startswith(start)
        if inside and (found := _field(value, key.removeprefix(start))):
            return found
    return None
