"""Lists that users keep in a file, an entry to a line: watch terms, stop words, accounts."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from chatterscope.errors import UserError

_HEADERS = {"term", "word", "keyword", "watch", "account", "handle", "username", "user"}


def read_list(source: str | Path | Sequence[str]) -> list[str]:
    """A config's own list, or the entries of the file that it names.

    Commas, semicolons and tabs part entries too, unless a header such as `term` marks a table,
    whose one column is read. Lines that start with `# ` are comments.
    """
    if not isinstance(source, str | Path):
        return list(source)
    if Path(source).suffix.lower() in (".xlsx", ".xls", ".ods"):
        return _column(Path(source))
    lines = [line.strip() for line in read_text(source).splitlines()]
    lines = [line for line in lines if line and not line.startswith(("# ", "##", "```", "sep="))]
    text = "\n".join(lines).replace(";", ",").replace("\t", ",")
    rows = [[cell.strip() for cell in row] for row in _rows(text)]
    for number, row in enumerate(rows[:5]):
        headers = [cell.lower().removesuffix("s") in _HEADERS for cell in row]
        if any(headers) and (number == 0 or len(row) > 1):
            column = headers.index(True)
            rows = [cells[column : column + 1] for cells in rows[number + 1 :]]
            break
    return list(dict.fromkeys(cell for row in rows for cell in row if cell))


def read_text(path: str | Path) -> str:
    try:
        return Path(path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text: save it as UTF-8.") from None
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None


def _rows(text: str) -> list[list[str]]:
    # Line by line, so that one stray quote cannot swallow the rest.
    return [next(csv.reader([line], skipinitialspace=True)) for line in io.StringIO(text)]


def _column(path: Path) -> list[str]:
    from chatterscope.tables.reader import read_table

    spellings = sorted(_HEADERS | {f"{header}s" for header in _HEADERS})
    return read_table(path, {"term": spellings})["term"].drop_null().to_pylist()
