"""Pack words into a rectangle, with the weightiest largest and in the middle."""

from collections.abc import Iterator, Mapping
from math import ceil

import numpy as np

from chatterscope.report.sheet import text_width

_LARGEST, _SMALLEST = 32, 6  # text sizes
_CELL = 3  # points
_FILLED = 0.7  # of the rectangle, at most


def pack(
    weights: Mapping[str, float], width: float, height: float
) -> Iterator[tuple[str, int, float, float]]:
    """Each word that fits, its text size, and its middle. `weights` must be in falling order."""
    rows, columns = int(height / _CELL), int(width / _CELL)
    taken = np.zeros((rows + 1, columns + 1), np.int32)  # summed from the corner
    row_numbers, column_numbers = np.arange(rows + 1), np.arange(columns + 1)
    # Measured at one size and scaled, as a word may be tried at several.
    shapes = np.array([(text_width(word, _LARGEST) / _LARGEST + 0.3, 1.15) for word in weights])
    sizes = np.sqrt(np.array(list(weights.values())) / max(weights.values()))
    sizes *= min(_LARGEST, np.sqrt(_FILLED * width * height / (shapes.prod(1) @ sizes**2)))
    for word, shape, wanted in zip(weights, shapes, sizes, strict=True):
        for size in range(max(round(wanted), _SMALLEST), _SMALLEST - 1, -1):
            wide, tall = (ceil(side * size / _CELL) for side in shape)
            if wide > columns or tall > rows:
                continue
            band = taken[tall:] - taken[:-tall]
            row, column = np.nonzero(band[:, wide:] == band[:, :-wide])
            if len(row):
                x, y = (column + wide / 2) * _CELL, (row + tall / 2) * _CELL
                best = np.argmin((x / width - 0.5) ** 2 + (y / height - 0.5) ** 2)
                taken += np.outer(
                    (row_numbers - row[best]).clip(0, tall),
                    (column_numbers - column[best]).clip(0, wide),
                )
                yield word, size, x[best], y[best]
                break
