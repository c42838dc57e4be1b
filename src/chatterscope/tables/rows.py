"""A slice of any table as text cells, with the line that each row came from."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.errors import UserError

HEADER_SEARCH_ROWS = 50
NOT_UTF8 = "not UTF-8"
ENCODING_ADVICE = "save it as UTF-8, or give this input an `encoding`, such as cp1252 or utf-16"

# Given a row's cells as `header_key`s, says whether that row is the header.
HeaderTest = Callable[[list[str]], bool]


class Reject(NamedTuple):
    line: int
    reason: str


class NoHeader(UserError):
    """None of a table's first rows, kept in `rows`, names the columns that were asked for."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        self.rows = [row for row in rows if any(cell.strip() for cell in row)]
        widest = max(self.rows[:5], key=len, default=[])
        super().__init__(f"it starts with: {', '.join(cell[:30] for cell in widest[:12])}")


@dataclass
class Rows:
    columns: dict[str, pa.Array]  # by `header_key`
    lines: np.ndarray
    rejects: list[Reject] = field(default_factory=list)

    @classmethod
    def of(
        cls,
        header: Sequence[str],
        columns: Iterable[pa.Array],
        lines: Sequence[int] | np.ndarray,
        rejects: Sequence[Reject] = (),
    ) -> "Rows":
        named: dict[str, pa.Array] = {}
        empty = pa.nulls(len(lines), pa.string())
        for name, column in zip_longest(header, columns):
            if name is not None:
                named.setdefault(header_key(name), empty if column is None else column)
        return cls(named, np.asarray(lines, np.int64), list(rejects))

    @classmethod
    def of_cells(
        cls,
        header: Sequence[str],
        cells: Sequence[Sequence[str | None]],
        lines: Sequence[int],
        rejects: Sequence[Reject] = (),
    ) -> "Rows":
        columns = (pa.array(column, pa.string()) for column in zip_longest(*cells))
        return cls.of(header, columns, lines, rejects)

    def cells(self, name: str) -> pa.Array:
        """A column without surrounding spaces, and with null for an empty cell."""
        trimmed = pc.utf8_trim_whitespace(self.columns[name])
        return null_where(trimmed, pc.equal(pc.binary_length(trimmed), 0))

    def blank(self, among: np.ndarray) -> np.ndarray:
        """Which of the rows marked in `among` have nothing in any cell."""
        blank = among.copy()
        for name in self.columns:
            if blank.any():
                blank &= flags(self.cells(name).is_null())
        return blank


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    """`Created At`, `created_at` and `createdAt` are one header."""
    return re.sub(r"[\W_]", "", name.casefold())


def flags(condition: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """An Arrow condition as a NumPy mask, with null as False."""
    return np.asarray(condition.fill_null(False))


def null_where(values: pa.Array, condition: pa.Array) -> pa.Array:
    if not pc.any(condition).as_py():
        return values
    return pc.if_else(condition, pa.scalar(None, values.type), values)


def changed_where(
    values: pa.Array, condition: pa.Array, change: Callable[[pa.Array], pa.Array]
) -> pa.Array:
    """Apply a costly change to only those values that need it."""
    condition = condition.fill_null(False)
    if not pc.any(condition).as_py():
        return values
    return pc.replace_with_mask(values, condition, change(values.filter(condition)))
