"""Split JSON lines, or one array of any size, into records, and flatten records to rows."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from chatterscope.tables.rows import NOT_UTF8, Reject, Rows
from chatterscope.tables.streams import (
    BLOCK_BYTES,
    MAX_RECORD_BYTES,
    TOO_LARGE,
    CutShort,
    Member,
    Unreadable,
    joined,
    whole_lines,
)

MAX_NESTING = 100
TOO_DEEP = f"nested deeper than the limit of {MAX_NESTING} levels"

_OPENING = re.compile(
    rb'\s*(?:(?:window\.|var |Grailbird\.)[\w. ]+=\s*)?(?:\[\s*)*(?:\{\s*["}]|\]\s*$)'
)
_OBJECT_LINE = re.compile(rb'^[ \t]{0,1}\{[ \t]*".*\}[ \t\r]*$', re.MULTILINE)
_SURROGATE = re.compile("[\ud800-\udfff]")

Record = tuple[int, bytes]  # the line that it starts on, and its bytes


def is_json(head: bytes) -> bool:
    return bool(
        _OPENING.match(head) or (_OBJECT_LINE.search(head[:20_000]) and _mostly_objects(head))
    )


def records(member: Member) -> Iterator[tuple[list[Record], list[Reject]]]:
    head = member.head.lstrip()
    one_per_line = not _OPENING.match(head) or re.match(rb'\{[ \t]*"', head)
    if one_per_line and not re.match(rb'[^\n]*(?:[{\[,]\s*\n|\}\{"[^\n]*\}\{")', head):
        return _by_line(member.blocks)
    return _by_brace(member.blocks)


def parse(record: bytes) -> Any:
    """Parse leniently, or raise a ValueError that gives the reason for setting the record aside."""
    try:
        return _mended(json.loads(record.decode().strip("\ufeff, \t"), strict=False), 0)
    except UnicodeDecodeError as error:
        cut = error.reason == "unexpected end of data"
        raise ValueError(CutShort.reason if cut else NOT_UTF8) from None
    except RecursionError:
        raise ValueError(TOO_DEEP) from None
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON ({error.msg.lower().removesuffix(' at')})") from None


def flat_rows(objects: Sequence[dict[str, Any]], lines: Sequence[int]) -> Rows:
    """Objects as table rows. A nested field's header is its path, as in `user.name`."""
    flat = [dict(_leaves(record, "")) for record in objects]
    header = list(dict.fromkeys(name for row in flat for name in row))
    return Rows.of_cells(header, [[row.get(name) for name in header] for row in flat], lines)


def _leaves(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{name}.")
        elif value is not None:
            yield prefix + name, value if isinstance(value, str) else json.dumps(value)


def _mended(value: Any, depth: int) -> Any:
    if depth > MAX_NESTING:
        raise RecursionError
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, dict):
        return {_mended(key, 0): _mended(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_mended(item, depth + 1) for item in value]
    return None if value != value else value  # NaN, as pandas writes a missing value


def _mostly_objects(head: bytes) -> bool:
    """Tells JSON lines that start mid-record, or under a title, from prose that quotes one."""
    return 2 * len(_OBJECT_LINE.findall(head)) >= len([*filter(bytes.strip, head.splitlines())]) - 1


def _by_line(blocks: Iterator[bytes]) -> Iterator[tuple[list[Record], list[Reject]]]:
    line = 1
    try:
        for block in whole_lines(blocks, BLOCK_BYTES):
            if block is None:
                yield [], [Reject(line, TOO_LARGE)]
                line += 1
                continue
            texts = block.split(b"\n")
            yield [record for record in enumerate(texts, line) if record[1].strip()], []
            line += len(texts) - 1
    except CutShort:
        yield [], [Reject(line, CutShort.reason)]


def _by_brace(blocks: Iterator[bytes]) -> Iterator[tuple[list[Record], list[Reject]]]:
    """Each outermost `{...}`, whatever brackets, commas or JavaScript stand between them."""
    line, rest, cut = 1, b"", False
    try:
        for block in joined(blocks, 4 * BLOCK_BYTES):
            block, found, done = rest + block, [], 0
            starts, ends = _outer_braces(block)
            for index, start in enumerate(starts):
                line += block.count(b"\n", done, start)
                done = start
                if index < len(ends):
                    found.append((line, block[start : ends[index]]))
            if len(starts) == len(ends):
                line += block.count(b"\n", done)
                done = len(block)
            rest = block[done:]
            yield found, []
            if len(rest) > MAX_RECORD_BYTES:
                raise _lost_place(line, TOO_LARGE)
    except CutShort:
        cut = True
    if not cut and re.search(rb"\}\s*\]\s*$", rest[-100:]):
        raise _lost_place(line, "never closed")
    if rest or cut:
        yield [], [Reject(line, CutShort.reason)]


def _lost_place(line: int, fault: str) -> Unreadable:
    return Unreadable(
        f"the record on line {line} is {fault}, so the ones after it cannot be told apart: "
        "mend it, or save the posts one to a line"
    )


def _outer_braces(block: bytes) -> tuple[list[int], list[int]]:
    data = np.frombuffer(block.replace(b"\\\\", b"__").replace(b'\\"', b"__"), np.uint8)
    quotes = np.flatnonzero(data == ord('"'))
    braces = np.flatnonzero((data == ord("{")) | (data == ord("}")))
    braces = braces[np.searchsorted(quotes, braces) % 2 == 0]
    opens = data[braces] == ord("{")
    depth = np.cumsum(np.where(opens, 1, -1))
    floor = np.minimum.accumulate(np.minimum(depth, 0))  # falls at each brace too many
    stray = np.diff(floor, prepend=0) < 0
    depth -= floor
    return braces[opens & (depth == 1)].tolist(), (braces[(depth == 0) & ~stray] + 1).tolist()
