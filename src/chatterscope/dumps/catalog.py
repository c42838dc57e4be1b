"""The catalog says which batches hold each month, so that a new dump rebuilds only its own."""

import json
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path
from typing import Any

from chatterscope.errors import UserError


def read_index(path: Path) -> list[dict[str, Any]]:
    """A batch's entry for each of its files."""
    return json.loads(path.read_bytes())


def build_catalog(indexes: Sequence[Path]) -> dict[str, Any]:
    """`months` (each with its batches and a digest of what it draws on) and posts by `days`."""
    entries = [(index.stem, entry) for index in indexes for entry in read_index(index)]
    drawn_on: dict[str, list[tuple[str, str]]] = {}
    days: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    for batch, entry in entries:
        days.update(entry["days"])
        counts.update(entry["counts"])
        for month in entry["parts"]:
            drawn_on.setdefault(month, []).append((batch, entry["digest"]))
    if not drawn_on:
        raise UserError(_why_no_posts(counts, len(entries)))
    by_month: Counter[str] = Counter()
    for day, posts in days.items():
        by_month[day[:7]] += posts
    months = {
        month: {
            "posts": by_month[month],
            "batches": sorted({batch for batch, _ in files}),
            "digest": blake2b(repr(sorted(files)).encode(), digest_size=8).hexdigest(),
        }
        for month, files in sorted(drawn_on.items())
    }
    return {"months": months, "days": dict(sorted(days.items()))}


def _why_no_posts(counts: Counter[str], files: int) -> str:
    if not counts["records"]:
        return f"No posts were found: the {files} input file(s) are empty or are not dumps."
    return (
        f"No posts are left of {counts['records']:,} records: {counts['reposts']:,} are reposts "
        f"(see `keep_reposts`), {counts['filtered']:,} were filtered (see `languages` and "
        f"`accounts`), {counts['notices']:,} are notices and {counts['rejected']:,} are unreadable."
    )
