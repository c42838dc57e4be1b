"""A lattice of hexagons on the plane, that takes no memory for its empty cells.

A hexagon's centre is `width · (q + r/2, r·√3/2)`, and its key is `r · 2³² + q`. So the keys of a
row are consecutive, and any neighbourhood is a few ranges of keys.
"""

from dataclasses import dataclass
from functools import reduce

import numpy as np
import shapely

ROW = 2**32
_ROW_HEIGHT = np.sqrt(3) / 2
_CACHED_POINTS = 16_384
# In half widths and thirds of a row, so that neighbours' corners agree to the last bit.
_CORNERS = np.array([(1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1), (0, -2)])


def locate(x: np.ndarray, y: np.ndarray, width: float) -> np.ndarray:
    """The key of each point's hexagon. `width` is from flat side to flat side."""
    keys = np.empty(len(x), np.int64)
    for first in range(0, len(x), _CACHED_POINTS):
        part = slice(first, first + _CACHED_POINTS)
        across, up = x[part] * (1 / width), y[part] * (0.5 / _ROW_HEIGHT / width)
        # The even rows' centres form a rectangular grid; a point far from those is in an odd row.
        even = np.rint(up)
        up -= even
        odd = np.abs(across - np.rint(across)) + 3 * np.abs(up) > 1
        half_row = even + np.copysign(0.5, up) * odd
        keys[part] = half_row * (2 * ROW) + np.rint(across - half_row)
    return keys


def centres(keys: np.ndarray, width: float) -> np.ndarray:
    return _half_steps(keys) * [width / 2, width * _ROW_HEIGHT / 3]


def polygons(keys: np.ndarray, width: float) -> np.ndarray:
    corners = _half_steps(keys)[:, None] + _CORNERS
    return shapely.polygons(corners * [width / 2, width * _ROW_HEIGHT / 3])


def stencil(radius: float) -> np.ndarray:
    """The cells within `radius` widths of a centre: each row's first and last key, as offsets."""
    reach = int(radius / _ROW_HEIGHT + 1e-9)
    rows = np.arange(-reach, reach + 1)
    half = np.sqrt((radius**2 - (rows * _ROW_HEIGHT) ** 2).clip(0)) + 1e-9
    first, last = np.ceil(-half - rows / 2), np.floor(half - rows / 2)
    return (np.column_stack([first, last]) + rows[:, None] * ROW).astype(np.int64)[first <= last]


@dataclass(frozen=True)
class Region:
    """A set of hexagons, as sorted and separate ranges of keys (`ends` are one past the last)."""

    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def union(cls, starts: np.ndarray, ends: np.ndarray) -> "Region":
        starts, ends = np.sort(starts), np.sort(ends)
        opens = np.ones(len(starts), bool)
        opens[1:] = starts[1:] > ends[:-1]
        return cls(starts[opens], ends[np.roll(opens, -1)])

    @classmethod
    def covering(cls, shape: shapely.Geometry, width: float) -> "Region":
        """The hexagons near enough to a shape to hold a point of it."""
        grown = shape.buffer(width * 0.6, quad_segs=4)
        west, south, east, north = grown.bounds
        height = width * _ROW_HEIGHT
        rows = np.arange(np.ceil(south / height), np.floor(north / height) + 1)
        lines = shapely.linestrings([[(west, y), (east, y)] for y in rows * height])
        parts, line = shapely.get_parts(shapely.intersection(lines, grown), return_index=True)
        spans, row = shapely.bounds(parts)[:, [0, 2]] / width, rows[line]
        first, last = np.ceil(spans[:, 0] - row / 2), np.floor(spans[:, 1] - row / 2)
        held = first <= last
        return cls.union(*((row * ROW + q)[held].astype(np.int64) for q in (first, last + 1)))

    @classmethod
    def around(cls, keys: np.ndarray, ranges: np.ndarray) -> "Region":
        """The hexagons in the stencil of any of the keys."""
        runs = cls.union(keys, keys + 1)
        return cls.union((runs.starts + ranges[:, :1]).ravel(), (runs.ends + ranges[:, 1:]).ravel())

    def __len__(self) -> int:
        return int((self.ends - self.starts).sum())

    def keys(self, every: int = 1) -> np.ndarray:
        before = np.cumsum(self.ends - self.starts)
        places = np.arange(0, len(self), every)
        return places + (self.ends - before)[np.searchsorted(before, places, "right")]

    def below(self, keys: np.ndarray) -> np.ndarray:
        """How many of the region's keys are smaller than each of these."""
        run = np.maximum(np.searchsorted(self.starts, keys, "right") - 1, 0)
        shift = np.cumsum(self.ends - self.starts) - self.ends
        return shift[run] + np.clip(keys, self.starts[run], self.ends[run])

    def contains(self, keys: np.ndarray) -> np.ndarray:
        return self.below(keys + 1) > self.below(keys)

    def neighbours(self, keys: np.ndarray, ranges: np.ndarray) -> np.ndarray:
        """How many hexagons of the region lie in each key's stencil."""
        rows = (self.below(keys + last + 1) - self.below(keys + first) for first, last in ranges)
        return reduce(np.add, rows)


def stencil_sums(
    keys: np.ndarray, values: np.ndarray, at: np.ndarray, ranges: np.ndarray
) -> np.ndarray:
    """The sum of the sorted `keys`' values in the stencil of each of `at`."""
    before = np.concatenate([[0], np.cumsum(values)])
    return reduce(
        np.add,
        (
            before[np.searchsorted(keys, at + last, "right")]
            - before[np.searchsorted(keys, at + first)]
            for first, last in ranges
        ),
    )


def _half_steps(keys: np.ndarray) -> np.ndarray:
    row = (keys + ROW // 2) // ROW
    return np.column_stack([2 * (keys - row * ROW) + row, 3 * row])
