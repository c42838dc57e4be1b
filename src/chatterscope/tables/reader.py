"""One reader for every table: posts, labels, lexicons, visits and ties."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from chatterscope.errors import UserError
from chatterscope.tables import json_records
from chatterscope.tables.delimited import read_delimited
from chatterscope.tables.rows import (
    HEADER_SEARCH_ROWS,
    NOT_UTF8,
    HeaderTest,
    NoHeader,
    Reject,
    Rows,
    header_key,
)
from chatterscope.tables.streams import CutShort, Member, Unreadable, members

BATCH_ROWS = 50_000
_EXACT_IN_A_SPREADSHEET = 10**15

Headers = Mapping[str, Sequence[str]]  # a column's name here, and its spellings in users' files


def read_table(path: Path, required: Headers, optional: Headers | None = None) -> pa.Table:
    """A small table's named columns as text (null where empty or absent), plus each row's `line`.

    Unlike a dump, such a table is the user's own work, so one bad row is an error.
    """
    wanted = {**required, **(optional or {})}

    def is_header(keys: list[str]) -> bool:
        return all(find_column(keys, spellings) for spellings in required.values())

    parts = []
    with _explained(path, " and ".join(required)):
        for member in members(path):
            for rows in read_rows(member, is_header):
                for line, reason in rows.rejects:
                    advice = ": save the file as UTF-8" if reason == NOT_UTF8 else ""
                    raise UserError(f"{path}, line {line}: {reason}{advice}.")
                found = {name: find_column(list(rows.columns), wanted[name]) for name in wanted}
                absent = pa.nulls(len(rows.lines), pa.string())
                columns = {name: rows.cells(key) if key else absent for name, key in found.items()}
                blank = rows.blank(rows.lines > 0)
                parts.append(pa.table({**columns, "line": rows.lines}).filter(~blank))
        if not parts:
            raise NoHeader([])
    return pa.concat_tables(parts).combine_chunks()


def read_sheets(path: Path) -> list[list[list[str]]]:
    """Every cell of a small workbook as text, by sheet and row."""
    with _explained(path, "any names"):
        sheets = [sheet for member in members(path) for sheet in _sheets(member)]
    return [[[*map(_cell_text, row)] for row in sheet] for sheet in sheets]


def read_rows(member: Member, is_header: HeaderTest) -> Iterator[Rows]:
    """A table of any size and kind, slice by slice."""
    if member.kind == "parquet":
        return _parquet_rows(member, is_header)
    if member.kind == "workbook":
        return _workbook_rows(member, is_header)
    if json_records.is_json(member.head):
        return _json_rows(member, is_header)
    return read_delimited(member, is_header)


def find_column(keys: Sequence[str], spellings: Sequence[str]) -> str | None:
    """The first of `spellings` that is among a table's header keys."""
    return next((key for key in map(header_key, spellings) if key in keys), None)


@contextmanager
def _explained(path: Path, columns: str) -> Iterator[None]:
    try:
        yield
    except NoHeader as error:
        raise UserError(f"{path} needs a header row with {columns}; {error}.") from None
    except Unreadable as error:
        cause = "it is not UTF-8 text: save it as UTF-8" if NOT_UTF8 in str(error) else error
        raise UserError(f"{path} cannot be read: {cause}.") from None
    except CutShort:
        raise UserError(f"{path} is cut short or damaged.") from None


def _json_rows(member: Member, is_header: HeaderTest) -> Iterator[Rows]:
    for records, rejects in json_records.records(member):
        objects, lines = [], []
        for line, record in records:
            try:
                objects.append(dict(json_records.parse(record)))
                lines.append(line)
            except (ValueError, TypeError) as error:
                rejects.append(Reject(line, str(error)))
        rows = json_records.flat_rows(objects, lines)
        if objects and not is_header(list(rows.columns)):
            raise NoHeader([list(objects[0])])
        rows.rejects = rejects
        yield rows


def _parquet_rows(member: Member, is_header: HeaderTest) -> Iterator[Rows]:
    line = 1
    try:
        with member.seekable() as file:
            for batch in pq.ParquetFile(file).iter_batches(BATCH_ROWS):
                table = pa.table(batch).flatten().flatten()
                columns = [_as_text(column.combine_chunks()) for column in table.columns]
                rows = Rows.of(table.column_names, columns, range(line, line + len(table)))
                if not is_header(list(rows.columns)):
                    raise NoHeader([table.column_names, [str(cells[0]) for cells in columns]])
                line += len(table)
                yield rows
    except (pa.ArrowException, OSError) as error:
        raise Unreadable(f"the Parquet file is cut short or damaged ({error})") from None


def _as_text(column: pa.Array) -> pa.Array:
    if pa.types.is_nested(column.type):
        cells = column.to_pylist()
        return pa.array([json.dumps(c, default=str) if c else None for c in cells], pa.string())
    try:
        return pc.cast(column, pa.string())
    except pa.ArrowException:  # such as images: no column that we read
        return pa.nulls(len(column), pa.string())


def _workbook_rows(member: Member, is_header: HeaderTest) -> Iterator[Rows]:
    """Every sheet that has the header. Lines are the spreadsheet's row numbers."""
    seen: list[list[str]] = []
    found = False
    for sheet in _sheets(member):
        for number, row in enumerate(sheet[:HEADER_SEARCH_ROWS], 1):
            seen.append(header := [_cell_text(cell) for cell in row])
            if is_header([header_key(cell) for cell in header]):
                found = True
                for first in range(number, len(sheet) + 1, BATCH_ROWS):
                    cells = [[*map(_cell_text, r)] for r in sheet[first : first + BATCH_ROWS]]
                    yield Rows.of_cells(header, cells, range(first + 1, first + 1 + len(cells)))
                break
    if not found:
        raise NoHeader(seen)


def _sheets(member: Member) -> Iterator[list[list[Any]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with member.seekable() as file:
            workbook = CalamineWorkbook.from_filelike(file)
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            yield sheet.to_python(skip_empty_area=False)
    except CalamineError as error:
        raise Unreadable(f"it is not a workbook that can be opened ({error})") from None


def _cell_text(cell: Any) -> str:
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return str(cell)
    if abs(cell) >= _EXACT_IN_A_SPREADSHEET:
        return f"{cell:.14E}"  # its last digits are lost, and must not pass for real ones
    return str(int(cell)) if float(cell).is_integer() else repr(cell)
