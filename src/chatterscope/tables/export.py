"""Write result tables so that users' text stays text in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

# Text that already looks escaped is escaped again, so that reading back is exact.
_FORMULA = re.compile(r"'*\s*[-=+@]|'*[\t\r]")


def escaped(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unescaped(cell: Any) -> Any:
    is_escaped = isinstance(cell, str) and cell.startswith("'") and _FORMULA.match(cell)
    return cell[1:] if is_escaped else cell


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(escaped, header))
        writer.writerows(map(escaped, row) for row in rows)


def write_frame(path: Path, frame: "pd.DataFrame", encoding: str = "utf-8") -> None:
    text = frame.select_dtypes(exclude=["number", "bool"]).columns
    safe = frame.assign(**{name: frame[name].map(escaped) for name in text})
    safe.rename(columns=escaped).to_csv(
        path, index=False, float_format="%.9g", lineterminator="\n", encoding=encoding
    )


def read_frame(path: Path, text: Sequence[str] = ()) -> "pd.DataFrame":
    """Read back a result table. Terms such as `null` and `nan` in the `text` columns stay words."""
    import pandas as pd

    frame = pd.read_csv(path, dtype=dict.fromkeys(text, str), keep_default_na=False, na_values=[""])
    restored = {name: frame[name].fillna("").map(unescaped) for name in text}
    return frame.assign(**restored).rename(columns=unescaped)
