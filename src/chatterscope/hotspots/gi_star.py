"""The paper's map: Getis-Ord Gi* on counts (Ord and Getis 1995). It shows where posts are many."""

import numpy as np
from scipy import special

from chatterscope.hotspots.lattice import HexagonMap
from chatterscope.space.hexagons import Region, stencil, stencil_sums
from chatterscope.stats import benjamini_hochberg

MAX_BAND = 8  # hexagon widths
_SAMPLED_CELLS = 200_000


def gi_star(
    keys: np.ndarray, counts: np.ndarray, region: Region, band: float
) -> tuple[np.ndarray, np.ndarray]:
    """The region's hexagons within `band` widths of a post, and their z-scores.

    `keys` (sorted) and `counts` give the occupied hexagons. The empty ones count as zeros.
    """
    ranges, size = stencil(band), len(region)
    mean = counts.sum() / size
    spread = np.sqrt(max(np.square(counts, dtype=float).sum() / size - mean**2, 0))
    at = Region.around(keys, ranges).keys()
    at = at[region.contains(at)]
    weights = region.neighbours(at, ranges)
    scale = spread * np.sqrt(weights * (size - weights) / max(size - 1, 1))
    excess = stencil_sums(keys, counts, at, ranges) - mean * weights
    return at, np.divide(excess, scale, out=np.zeros(len(at)), where=scale > 0)


def significant_counts(
    keys: np.ndarray, counts: np.ndarray, region: Region, band: float
) -> HexagonMap:
    """Hot hexagons in the paper's bins of 90, 95 and 99%, after Benjamini-Hochberg."""
    at, z = gi_star(keys, counts, region, band)
    p = 2 * special.ndtr(-np.abs(z))
    q = benjamini_hochberg(p, len(region))
    confidence = np.select([q <= 0.01, q <= 0.05], [99, 95], 90)
    every = HexagonMap(at, {"z": z, "p": p, "q": q, "confidence": confidence})
    return every.keep((z > 0) & (q <= 0.1)).descending("z")


def moran_z(keys: np.ndarray, counts: np.ndarray, region: Region, band: float) -> float:
    """The z-score of Moran's I under normality, with binary weights within `band` widths."""
    ranges, n = stencil(band), float(len(region))
    degrees = region.neighbours(region.keys(every=1 + int(n) // _SAMPLED_CELLS), ranges) - 1.0
    s0, s2 = n * degrees.mean(), 4 * n * np.mean(degrees**2)
    x = counts.astype(float)
    mean = x.sum() / n
    lag = stencil_sums(keys, x, keys, ranges) - x
    products = x @ lag - 2 * mean * (x @ (region.neighbours(keys, ranges) - 1)) + mean**2 * s0
    with np.errstate(divide="ignore", invalid="ignore"):
        expected = -1 / np.float64(n - 1)
        variance = (2 * n**2 * s0 - n * s2 + 3 * s0**2) / ((n**2 - 1) * s0**2) - expected**2
        return float((n / s0 * products / (x @ x - n * mean**2) - expected) / np.sqrt(variance))


def first_peak(keys: np.ndarray, counts: np.ndarray, region: Region) -> int:
    """The band, in widths, at which clustering first stops growing."""
    if not len(keys):
        return 1
    widest = int(np.clip(np.sqrt(len(region)) / 4, 1, MAX_BAND))
    previous = moran_z(keys, counts, region, 1)
    for band in range(2, widest + 1):
        current = moran_z(keys, counts, region, band)
        if not current > previous:
            return band - 1
        previous = current
    return widest
