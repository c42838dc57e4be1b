"""Distances between people as sets of points (Dubuisson and Jain 1994)."""

import numba
import numpy as np

from chatterscope.communities.barriers import Routes

# A rank among the nearest-point distances, in percent. The mean has none.
DIRECTED = {"min": 0, "p50": 50, "p75": 75, "p90": 90, "max": 100, "mean": -1}
SYMMETRISERS = ("min", "max", "mean", "weighted")


def set_distances(
    points: np.ndarray,
    offsets: np.ndarray,
    pairs: np.ndarray,
    routes: Routes,
    directed: str,
    symmetriser: str,
    norm: float = 2,
) -> np.ndarray:
    """The distance of each of `pairs`, of shape (pairs, 2), between people who have points."""
    both = _both_ways(points, offsets, pairs, *routes, DIRECTED[directed], float(norm))
    if symmetriser == "weighted":
        return np.average(both, axis=1, weights=np.diff(offsets)[pairs])
    return getattr(both, symmetriser)(axis=1)


@numba.njit(cache=True)
def _both_ways(
    points: np.ndarray,
    offsets: np.ndarray,
    pairs: np.ndarray,
    region: np.ndarray,
    onward: np.ndarray,
    straight: np.ndarray,
    percent: int,
    norm: float,
) -> np.ndarray:
    result = np.empty((len(pairs), 2))
    nearest = np.empty((2, np.diff(offsets).max()))  # to the power `norm`, to spare the roots
    for pair in range(len(pairs)):
        first, second = offsets[pairs[pair, 0]], offsets[pairs[pair, 1]]
        sizes = offsets[pairs[pair, 0] + 1] - first, offsets[pairs[pair, 1] + 1] - second
        nearest[:, : max(sizes)] = np.inf
        for i in range(sizes[0]):
            for j in range(sizes[1]):
                a, b = first + i, second + j
                if region[a] == region[b]:
                    x, y = abs(points[a, 0] - points[b, 0]), abs(points[a, 1] - points[b, 1])
                    power = x * x + y * y if norm == 2 else x**norm + y**norm
                else:
                    way = np.inf
                    for passage in range(onward.shape[1]):
                        way = min(way, onward[a, passage] + straight[b, passage])
                    power = way**norm
                nearest[0, i], nearest[1, j] = min(nearest[0, i], power), min(nearest[1, j], power)
        for side in range(2):
            own = nearest[side, : sizes[side]]
            for i in range(len(own)):
                own[i] = np.sqrt(own[i]) if norm == 2 else own[i] ** (1 / norm)
            if percent < 0:
                result[pair, side] = own.mean()
            else:
                own.sort()
                result[pair, side] = own[max((percent * len(own) + 99) // 100 - 1, 0)]
    return result
