"""Read one dump, whatever it holds, as chunks of raw posts."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path, PurePath
from typing import Any

import msgspec
import pyarrow as pa

from chatterscope.dumps.columns import find_columns, holds_posts, posts_of_rows
from chatterscope.dumps.discover import Source, is_hidden
from chatterscope.dumps.extras import extras_of_record, with_extras
from chatterscope.dumps.formats.base import Id, Post
from chatterscope.dumps.formats.mastodon import StreamEvent
from chatterscope.dumps.formats.registry import Formats
from chatterscope.dumps.raw import Chunk, raw_table
from chatterscope.errors import UserError
from chatterscope.tables import json_records
from chatterscope.tables.reader import read_rows
from chatterscope.tables.rows import NoHeader, Reject, Rows, header_key
from chatterscope.tables.streams import CutShort, Member, Unreadable, members

CHUNK_POSTS = 50_000
CHUNK_BYTES = 256 << 20
_ALIASES_KEPT = 500_000
_FLAT_COST = 30  # a parsed record takes about this many times its bytes
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_PACKED_SUFFIXES = {".gz", ".bz2", ".xz", ".zst", ".zip", ".tar", ".tgz"}
_DATA_SUFFIXES = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", *_JSON_SUFFIXES}
_DOCUMENT = re.compile(r"(?i)^(readme|licen[cs]e)\b|\.(md|rst|html?|py|r|sh|ipynb|ya?ml|geojson)$")
_DATE = re.compile(
    r"\s*(\d{1,4}[-/.]\d\d?[-/.]\d{2,4}([ T].*)?|\w{3} \w{3} \d\d .*|1\d{9}(\d{3})?)"
)


def read_chunks(
    source: Source, on_read: Callable[[bytes], object] = len, extras: Sequence[str] = ()
) -> Iterator[Chunk]:
    name, cut_reported = source.path, False
    try:
        for member in members(Path(source.path), source.encoding, on_read):
            name, cut_reported = member.name, False
            for chunk in _member_chunks(member, source, extras):
                cut_reported |= any(reject.reason == CutShort.reason for reject in chunk.rejects)
                yield chunk
    except CutShort:
        if not cut_reported:
            yield Chunk(name, rejects=[Reject(0, CutShort.reason)])
    except Unreadable as error:
        if source.named or _suffix(name) in _DATA_SUFFIXES | _PACKED_SUFFIXES:
            raise UserError(f"{name} cannot be read: {error}.") from None
        yield Chunk(name, skipped="not a dump")


def _member_chunks(member: Member, source: Source, extras: Sequence[str]) -> Iterator[Chunk]:
    inside_archive = member.name != source.path
    expected, suffix = source.named and not inside_archive, _suffix(member.name)
    if inside_archive and is_hidden(PurePath(member.name.removeprefix(source.path))):
        yield Chunk(member.name, skipped="hidden")
        return
    if member.kind == "text" and not member.head.strip():
        if not any(block.strip() for block in member.blocks):
            yield Chunk(member.name, skipped="empty")
            return
        raise Unreadable("it starts with a long run of blanks")
    if not expected and _DOCUMENT.search(PurePath(member.name).name):
        yield Chunk(member.name, skipped="not a dump")
        return
    try:
        if member.kind == "text" and json_records.is_json(member.head):
            yield from _json_chunks(member, source.columns, extras)
        else:
            for rows in read_rows(member, partial(holds_posts, chosen=source.columns)):
                yield Chunk(member.name, posts_of_rows(rows, source.columns, extras), rows.rejects)
    except NoHeader as error:
        if suffix in _JSON_SUFFIXES and not member.head.lstrip().startswith((b"{", b"[")):
            raise Unreadable(f"it is not JSON; {error}") from None
        tabular = suffix in _DATA_SUFFIXES | _PACKED_SUFFIXES
        # A Twitter archive holds dozens of dated .js files that are not posts.
        if expected or (suffix != ".js" and _resembles_posts(error.rows, tabular)):
            raise UserError(
                f"{member.name} has no text and time columns that are recognised; {error}. "
                "Name them in this input's `columns`, as in `columns: {text: body, time: posted}`, "
                "or take the file out of `inputs`."
            ) from None
        yield Chunk(member.name, skipped="no posts in it")
    except Unreadable:
        if expected or suffix in _DATA_SUFFIXES | _PACKED_SUFFIXES:
            raise
        yield Chunk(member.name, skipped="not a dump")


def _suffix(name: str) -> str:
    """What a name says of its content: `.csv` for `a.csv.gz`."""
    suffixes = [suffix.lower() for suffix in PurePath(name).suffixes]
    return next(
        (s for s in reversed(suffixes) if s not in _PACKED_SUFFIXES), "".join(suffixes[-1:])
    )


def _resembles_posts(rows: Sequence[Sequence[str]], tabular: bool) -> bool:
    """Whether skipping this table might lose posts: it has dates beside prose, or a text column."""
    dated = [row for row in rows if any(map(_DATE.fullmatch, row))]
    wordy = [
        row
        for row in dated
        if any(len(cell.split()) > 1 and not _DATE.fullmatch(cell) for cell in row)
    ]
    if not tabular:
        return len(wordy) > len(rows) / 2
    keys = [header_key(cell) for row in rows[:1] for cell in row]
    return bool(wordy) or ("text" in find_columns(keys, {}) and "label" not in keys)


def _json_chunks(
    member: Member, chosen: Mapping[str, str], extras: Sequence[str]
) -> Iterator[Chunk]:
    reader = _JsonReader(member.name, chosen, extras)
    for records, rejects in json_records.records(member):
        reader.chunk.rejects += rejects
        for line, record in records:
            reader.add(line, record)
        if (
            len(reader.posts) + len(reader.formats.deletions) >= CHUNK_POSTS
            or reader.size >= CHUNK_BYTES
        ):
            yield reader.flush()
    yield reader.flush()


class _JsonReader:
    """Sorts records into a platform's posts, notices, flat rows and rejects."""

    def __init__(self, name: str, chosen: Mapping[str, str], extras: Sequence[str]) -> None:
        self.chosen = chosen
        self.extras = extras
        self.aliases: dict[Id | None, Id | None] = {}
        self.formats = Formats()
        self.any_posts = False
        self._start(name)

    def _start(self, name: str) -> None:
        self.chunk = Chunk(name)
        self.posts: list[Post] = []
        self.lines: list[int] = []
        self.extra_values: list[list[str | None]] = []
        self.flat: list[dict[str, Any]] = []
        self.flat_lines: list[int] = []
        self.size = 0

    def add(self, line: int, record: bytes) -> None:
        self.size += len(record)
        if (posts := self.formats.decode(record)) is not None:
            self._keep(line, posts, record)
            return
        self.size += _FLAT_COST * len(record)
        try:
            parsed = json_records.parse(record)
        except ValueError as error:
            self.chunk.rejects.append(Reject(line, str(error)))
            return
        self._add_parsed(line, parsed)

    def _add_parsed(self, line: int, record: Any) -> None:
        if isinstance(record, list) and record:
            for item in record:
                self._add_parsed(line, item)
        elif not isinstance(record, dict):
            self.chunk.rejects.append(Reject(line, "not a post: not a JSON object"))
        elif self.chosen and all(name.split(".")[0] in record for name in self.chosen.values()):
            self._keep_flat(line, record)
        elif (posts := self.formats.convert(record)) is not None:
            self._keep(line, posts, record)
        elif wrapped := self._wrapped(record):
            self._add_parsed(line, wrapped)
        elif self.formats.seen:
            self.chunk.rejects.append(Reject(line, self.formats.fault(record)))
        else:
            self._keep_flat(line, record)

    def _wrapped(self, record: dict[str, Any]) -> list[Any] | None:
        """The list in a wrapper such as `{"tweets": [...]}`, or in a page with one bad post."""
        for name in ("data", "statuses", "tweets", "posts", "feed", "results", "items", "records"):
            if isinstance(record.get(name), list) and "text" not in record:
                return record[name]
        return None

    def _keep(self, line: int, posts: Sequence[Post], record: Any) -> None:
        self.posts += posts
        self.lines += [line] * len(posts)
        self.chunk.notices += not posts
        if self.extras and posts:
            parsed = _parsed(record) if isinstance(record, bytes) else record
            self.extra_values += extras_of_record(parsed, len(posts), self.extras)

    def _keep_flat(self, line: int, record: dict[str, Any]) -> None:
        self.flat.append(record)
        self.flat_lines.append(line)

    def flush(self) -> Chunk:
        chunk = self.chunk
        extras = [
            pa.array([values[place] for values in self.extra_values], pa.string())
            for place in range(len(self.extras))
        ]
        chunk.posts = with_extras(_posts_table(self.posts, self.lines), self.extras, extras)
        chunk.deletions, self.formats.deletions = self.formats.deletions, []
        if StreamEvent in self.formats.seen:
            self._resolve_aliases()
        self.any_posts |= bool(self.formats.seen)
        if self.flat:
            rows = json_records.flat_rows(self.flat, self.flat_lines)
            if holds_posts(list(rows.columns), self.chosen):
                chunk.posts = pa.concat_tables(
                    [posts_of_rows(rows, self.chosen, self.extras), chunk.posts]
                )
                self.any_posts = True
            elif self.any_posts:
                chunk.rejects += [Reject(line, "not a post") for line in self.flat_lines]
            else:
                raise NoHeader(_first_rows(rows))
        self._start(chunk.member)
        return chunk

    def _resolve_aliases(self) -> None:
        """Give a deletion the id of the post that it names, if that came lately in this file."""
        self.aliases.update((post.alias, post.id) for post in self.posts if post.alias)
        for deletion in self.chunk.deletions:
            deletion.id = self.aliases.get(deletion.id, deletion.id)
        self.aliases = dict(list(self.aliases.items())[-_ALIASES_KEPT:])


def _parsed(record: bytes) -> Any:
    try:
        return msgspec.json.decode(record)
    except (ValueError, RecursionError):  # in a field that the format itself skips
        with suppress(ValueError):
            return json_records.parse(record)
        return {}


def _first_rows(rows: Rows) -> list[list[str]]:
    columns = [column[:20].fill_null("").to_pylist() for column in rows.columns.values()]
    return [list(rows.columns), *map(list, zip(*columns, strict=True))]


def _posts_table(posts: list[Post], lines: list[int]) -> pa.Table:
    points = [post.point if post.point and len(post.point) > 1 else None for post in posts]
    return raw_table(
        len(posts),
        line=lines,
        id=[None if post.id is None else str(post.id) for post in posts],
        time=[post.time or None for post in posts],
        server_time=[post.server_time for post in posts],
        text=[post.text for post in posts],
        marked=[post.marked for post in posts],
        private=[post.private for post in posts],
        author=[None if post.author is None else str(post.author) for post in posts],
        handle=[post.handle for post in posts],
        name=[post.name for post in posts],
        lang=[post.lang for post in posts],
        repost=[post.repost for post in posts],
        ties=[[str(tie) for tie in post.ties if tie] if post.ties else None for post in posts],
        lon=[point and str(point[0]) for point in points],
        lat=[point and str(point[1]) for point in points],
        box=[post.box for post in posts],
    )
