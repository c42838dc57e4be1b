"""Read CSV and its kin: any usual separator, title rows, ragged rows and stray quotes.

`_split_carefully` defines the result. `_split_regular` gives the same through Arrow, many times
faster, for blocks that follow RFC 4180 to the letter.
"""

import csv
import io
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from chatterscope.tables.damage import looks_cut, swallows_rows
from chatterscope.tables.rows import (
    ENCODING_ADVICE,
    HEADER_SEARCH_ROWS,
    NOT_UTF8,
    HeaderTest,
    NoHeader,
    Reject,
    Rows,
    header_key,
)
from chatterscope.tables.streams import (
    MAX_RECORD_BYTES,
    TOO_LARGE,
    CutShort,
    Member,
    Unreadable,
    whole_lines,
)

BLOCK_BYTES = 12 << 20
_SEPARATORS = ",\t;|"
_VALUES_COMPARED = 1000
_CUT_VALUE = f"{CutShort.reason}: its last value looks unfinished; if it is whole, end the line"
_QUOTE, _LINE_END = b'"\n'


def read_delimited(member: Member, is_header: HeaderTest) -> Iterator[Rows]:
    csv.field_size_limit(MAX_RECORD_BYTES)
    header, separator, header_line = _find_header(member.head, is_header)
    line, rest, cut = 1, b"", False
    earlier = pa.array([], pa.string())  # the last column's latest values
    try:
        for block in whole_lines(member.blocks, BLOCK_BYTES):
            if block is None:
                line += rest.count(b"\n")
                yield Rows.of_cells(header, [], [], [Reject(line, TOO_LARGE)])
                line, rest = line + 1, b""
                continue
            if line == 1:
                block = b"".join(block.split(b"\n", header_line)[header_line:])
                line += header_line
            block = rest + block
            split = _split_regular(block, header, separator, line)
            rows, rest, line = split or _split_carefully(block, header, separator, line)
            column = rows.columns[header_key(header[-1])]
            earlier = pa.concat_arrays([earlier, column[-_VALUES_COMPARED:]])[-_VALUES_COMPARED:]
            if len(column) and not rest and not block.endswith((b"\n", b'"')):
                rows = _without_cut_row(rows, earlier, block)
            yield rows
    except CutShort:
        cut = True
    rows, _, line = _split_carefully(rest, header, separator, line, last=True, cut=cut)
    if cut and not any(reject.reason == CutShort.reason for reject in rows.rejects):
        rows.rejects.append(Reject(line, CutShort.reason))
    yield rows


def _without_cut_row(rows: Rows, values: pa.Array, block: bytes) -> Rows:
    """Set aside a last row that lacks its line end, if the last of `values` looks cut."""
    *others, last = ((value or "").strip() for value in values.to_pylist())
    if not (block.rstrip().endswith(last.encode()) and looks_cut(last, [*filter(None, others)])):
        return rows
    columns = {name: column[:-1] for name, column in rows.columns.items()}
    return Rows(columns, rows.lines[:-1], [*rows.rejects, Reject(int(rows.lines[-1]), _CUT_VALUE)])


def _find_header(head: bytes, is_header: HeaderTest) -> tuple[list[str], str, int]:
    if head.startswith((b"\xff\xfe", b"\xfe\xff")) or head.count(b"\0") > len(head) / 4:
        raise Unreadable(f"it is {NOT_UTF8} text: {ENCODING_ADVICE}")
    seen = []
    for number, line in enumerate(head.splitlines()[:HEADER_SEARCH_ROWS], 1):
        text = line.decode(errors="replace")
        splits = {separator: _cells(text, separator) for separator in _SEPARATORS}
        separators = sorted(splits, key=lambda separator: -len(splits[separator]))
        for separator in separators:
            if is_header([header_key(cell) for cell in splits[separator]]):
                return splits[separator], separator, number
        seen.append(splits[separators[0]])
    raise NoHeader(seen)


def _cells(line: str, separator: str, **dialect: Any) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, **dialect), [])
    except csv.Error:
        return []


def _split_regular(
    block: bytes, header: list[str], separator: str, line: int
) -> tuple[Rows, bytes, int] | None:
    data = np.frombuffer(block, np.uint8)
    quotes, line_ends = np.flatnonzero(data == _QUOTE), np.flatnonzero(data == _LINE_END)
    row_ends = np.flatnonzero(np.searchsorted(quotes, line_ends) % 2 == 0)
    if not len(row_ends) or not block.endswith(b"\n"):
        return None
    beside_quotes = np.concatenate([data[quotes[::2] - 1], data[quotes[1::2] + 1]])
    if not np.isin(beside_quotes, [_QUOTE, _LINE_END, ord(separator)]).all():
        return None
    end = line_ends[row_ends[-1]] + 1
    names = [str(index) for index in range(len(header))]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(block).slice(0, end),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=end + 1),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, ignore_empty_lines=False
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if len(row_ends) <= row_ends[-1]:
        for record in _doubtful_records(block, line_ends, row_ends, separator, len(header)):
            cells = next(csv.reader(record, delimiter=separator, skipinitialspace=True))
            if swallows_rows(record, cells, separator, len(header)):
                return None
    lines = line + np.concatenate([[0], row_ends[:-1] + 1])
    rows = Rows.of(header, (column.combine_chunks() for column in table.columns), lines)
    return rows, block[end:], line + int(row_ends[-1]) + 1


def _doubtful_records(
    block: bytes, line_ends: np.ndarray, row_ends: np.ndarray, separator: str, width: int
) -> Iterator[list[str]]:
    """The lines of each record that has two or more lines with the separators of a whole row."""
    offsets = np.concatenate([[0], line_ends + 1])
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(block)]
    lines = pa.Array.from_buffers(pa.large_string(), len(line_ends), buffers)
    spans = np.diff(row_ends, prepend=-1)
    record = np.repeat(np.arange(len(spans)), spans)
    shared = np.flatnonzero(spans[record] > 1)
    wide = shared[pc.count_substring(lines.take(shared), separator).to_numpy() >= width - 1]
    for row in np.flatnonzero(np.bincount(record[wide]) > 1):
        yield lines.slice(row_ends[row] + 1 - spans[row], spans[row]).to_pylist()


def _split_carefully(
    block: bytes,
    header: list[str],
    separator: str,
    line: int,
    last: bool = False,
    cut: bool = False,
) -> tuple[Rows, bytes, int]:
    """Rows, the bytes of a record that the next block may finish, and the line they start on."""
    lines = io.StringIO(block.decode(errors="surrogateescape"), newline="\n").readlines()
    width = len(header)
    rows, numbers, rejects = [], [], []
    start = 0

    def full(text: str) -> bool:
        return text.count(separator) == width - 1

    def unfinished() -> bytes:
        return "".join(lines[start:]).encode(errors="surrogateescape")

    reader: Any = None
    while start < len(lines):
        if reader is None:
            origin = start
            onward = map(lines.__getitem__, range(start, len(lines)))
            reader = csv.reader(onward, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            cells = next(reader)
            end = origin + reader.line_num
            if end > start + 1 and swallows_rows(lines[start:end], cells, separator, width):
                raise csv.Error("two stray quotes, rows apart")
        except csv.Error as error:
            if "end of data" in str(error):
                if not last and len(unfinished()) <= MAX_RECORD_BYTES:
                    break
                ends_abruptly = cut or not lines[-1].endswith("\n")
                if last and ends_abruptly and not any(map(full, lines[start + 1 :])):
                    rejects.append(Reject(line + start, CutShort.reason))
                    start = len(lines)
                    break
            cells, end, reader = _mended(lines[start], separator, width), start + 1, None
        if fault := _fault(cells, width, lines[end - 1].endswith("\n")):
            rejects.append(Reject(line + start, fault))
        else:
            rows.append(cells[:width])
            numbers.append(line + start)
        start = end
    return Rows.of_cells(header, rows, numbers, rejects), unfinished(), line + start


def _mended(line: str, separator: str, width: int) -> list[str]:
    """Read a line whose quotes break the rules, in whichever way gives the header's width."""
    line = line.rstrip("\n")
    readings = [
        _cells(line, separator, escapechar="\\", strict=True),
        _cells(line, separator, quoting=csv.QUOTE_NONE),
        _cells(line, separator),
    ]
    return next((cells for cells in readings if len(cells) == width), [line] * (width + 1))


def _fault(cells: list[str], width: int, ended: bool) -> str | None:
    if any(cell.strip() for cell in cells[width:]):
        return f"more than the header's {width} cells, or a stray quote"
    content = "".join(cells)
    if len(cells) < width and not ended and content.strip("` "):
        return CutShort.reason
    try:
        content.encode()
    except UnicodeEncodeError:
        return NOT_UTF8
    return None
