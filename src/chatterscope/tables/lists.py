"""Lists that users keep in a file, an entry to a line: watch terms, stop words, accounts."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from chatterscope.errors import UserError

# Names for the column of entries. The likelier that one is an entry itself, the more it must show.
_CLEAR_HEADERS = {"term", "keyword", "username", "screenname", "stopword"}
_WORDLIKE_HEADERS = {"word", "account", "handle", "user"}
_HEADERS = {*_CLEAR_HEADERS, *_WORDLIKE_HEADERS, "watch"}
_OTHER_HEADERS = re.compile(
    "note|comment|remark|description|reason|why|meaning|definition|translation|example|source"
    "|category|categorie|group|type|kind|topic|label|tag|lang|language|id|name|url|date|added"
    "|count|frequency|weight|score|priority|follower|"
)
_TITLE_ROWS = 4


def read_list(source: str | Path | Sequence[str]) -> list[str]:
    """A config's own list, or the entries of the file that it names.

    Commas, semicolons and tabs part entries too, unless a header such as `term` marks a table,
    whose one column is read. Lines that start with `# ` are comments.
    """
    if not isinstance(source, str | Path):
        return list(source)
    path = Path(source)
    is_workbook = path.suffix.lower() in (".xlsx", ".xls", ".ods")
    entries = _workbook_entries(path) if is_workbook else _text_entries(path)
    return list(dict.fromkeys(filter(None, entries)))


def read_text(path: str | Path) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text: save it as UTF-8.") from None
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None


def _text_entries(path: Path) -> list[str]:
    lines = [line for line in read_text(path).splitlines() if line.strip()]
    lines = [line for line in lines if not line.strip().startswith(("# ", "##", "```", "sep="))]
    tabular = path.suffix.lower() in (".csv", ".tsv")
    for separator in "\t;,":
        if any(separator in line for line in lines[: _TITLE_ROWS + 1]):
            column = _column([_cells(line, separator) for line in lines], tabular, alone=False)
            if column is not None:
                return column
    rows = [_cells(re.sub("[;\t]", ",", line), ",") for line in lines]
    column = _column(rows, tabular)
    return [cell for row in rows for cell in row] if column is None else column


def _workbook_entries(path: Path) -> list[str]:
    from chatterscope.tables.reader import read_sheets

    sheets = [
        [[cell.strip() for cell in row] for row in sheet if any(row)] for sheet in read_sheets(path)
    ]
    columns = [column for rows in sheets if (column := _column(rows, True)) is not None]
    return [cell for cells in columns or [row for rows in sheets for row in rows] for cell in cells]


def _cells(line: str, separator: str) -> list[str]:
    # Line by line, so that one stray quote cannot swallow the rest.
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def _column(rows: list[list[str]], tabular: bool, alone: bool = True) -> list[str] | None:
    """The entries under a header, or None without one. `alone` allows a header of one cell."""
    for number, row in enumerate(rows[: _TITLE_ROWS + 1]):
        below = rows[number + 1 :]
        if sum(map(bool, row)) > 1:  # only titles may stand above a header
            place = _place_in_header(row, below, tabular)
            if place is not None:
                return [cells[place] for cells in below if len(cells) > place]
            break
    if alone and rows and _is_lone_header(rows[0], rows[1:], tabular):
        return [cell for cells in rows[1:] for cell in cells]
    return None


def _place_in_header(row: list[str], below: list[list[str]], tabular: bool) -> int | None:
    names = [_name(cell) for cell in row]
    place = next((place for place, name in enumerate(names) if name in _HEADERS), None)
    if place is None or not below:
        return None
    known = [bool(_OTHER_HEADERS.fullmatch(name)) for name in names if name not in _HEADERS]
    if known and all(known):
        return place
    # Beside names that are not known, it takes a table's shape and a second sign.
    if names[place] == "watch" or any(len(cells) > len(row) for cells in below):
        return None
    leads = place == 0 and (tabular or names[place] in _CLEAR_HEADERS)
    return place if leads or any(known) else None


def _is_lone_header(row: list[str], below: list[list[str]], tabular: bool) -> bool:
    cell = "".join(row)
    if sum(map(bool, row)) != 1:
        return False
    if _name(cell) in _WORDLIKE_HEADERS and below:
        entries = ["".join(cells) for cells in below]
        unlike_the_rest = all(
            entry.startswith("@") or (entry.islower() and not cell.islower()) for entry in entries
        )
        return tabular or unlike_the_rest
    return _name(cell) in _CLEAR_HEADERS


def _name(cell: str) -> str:
    return re.sub("[ _]", "", cell.lower()).removesuffix("s")


def is_list_file_name(entry: str) -> bool:
    return entry.lower().endswith((".txt", ".csv", ".tsv", ".xlsx"))
