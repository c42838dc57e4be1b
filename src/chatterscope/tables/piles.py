"""Rows that may not fit in memory, dealt into piles that do."""

import math
import tempfile
from collections.abc import Iterator

import numpy as np

PILE_ROWS = 8_000_000


class Piles:
    """Rows with equal `by` end in the same pile, so each pile can be counted by itself.

    One pile stays in memory. Several wait in temporary files, which vanish with this object.
    """

    def __init__(self, expected_rows: float) -> None:
        count = math.ceil(expected_rows / PILE_ROWS)
        self._files = [tempfile.TemporaryFile() for _ in range(count * (count > 1))]  # noqa: SIM115
        self._added: list[tuple[np.ndarray, ...]] = []  # only their types, if they are on disk

    def add(self, by: np.ndarray, *columns: np.ndarray) -> None:
        if not self._files:
            self._added.append(columns)
            return
        self._added.append(tuple(column[:0].copy() for column in columns))
        mixed = by.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)
        pile = (mixed * np.uint64(len(self._files)) >> np.uint64(32)).astype(np.uint16)
        order = np.argsort(pile, kind="stable")
        ends = np.cumsum(np.bincount(pile, minlength=len(self._files)))
        for file, rows in zip(self._files, np.split(order, ends[:-1]), strict=True):
            for column in columns:
                np.save(file, column[rows])

    def __iter__(self) -> Iterator[list[np.ndarray]]:
        """Each pile's columns, with its rows in the order of adding."""
        if self._added and not self._files:
            yield [np.concatenate(column) for column in zip(*self._added, strict=True)]
        for file in self._files if self._added else ():
            file.seek(0)
            loaded = ([np.load(file) for _ in columns] for columns in self._added)
            yield [np.concatenate(column) for column in zip(*loaded, strict=True)]
