"""How alike two maps are: four indices of overlap, and the Giz index, which credits a near miss."""

import numpy as np
import shapely

from chatterscope.space.projection import Projection

INDICES = ("jaccard", "sorensen", "kulczynski", "ochiai", "giz", "giz_symmetric")
RELIABLE = 0.7  # the paper's bar, here on `giz_symmetric`
_HAIRLINE = 1e-9  # of a cluster's area: less is rounding, not ground


def compare(truth: np.ndarray, other: np.ndarray) -> dict[str, float | None]:
    """The indices for two sets of polygons on a plane. Two empty maps get no scores."""
    truth_map, other_map = shapely.union_all(truth), shapely.union_all(other)
    if not (truth_map.area and other_map.area):
        return dict.fromkeys(INDICES, 0.0 if truth_map.area or other_map.area else None)
    both, a, b = truth_map.intersection(other_map).area, truth_map.area, other_map.area
    forward, backward = giz(truth_map, other_map), giz(other_map, truth_map)
    values = (
        both / (a + b - both),
        2 * both / (a + b),
        (both / a + both / b) / 2,
        both / np.sqrt(a * b),
        forward,
        2 * forward * backward / (forward + backward),
    )
    return {name: round(min(float(v), 1), 9) for name, v in zip(INDICES, values, strict=True)}


def compare_in_degrees(truth: np.ndarray, other: np.ndarray) -> dict[str, float | None]:
    every = np.concatenate([truth, other])
    if not len(every):
        return compare(truth, other)
    projection = Projection.around(*shapely.get_coordinates(every).T)
    return compare(*(shapely.make_valid(projection.to_metres(s)) for s in (truth, other)))


def giz(truth_map: shapely.Geometry, other_map: shapely.Geometry) -> float:
    """The area-weighted mean, over truth clusters, of `o + max_k min(1−o, N/A, A/N) · f`.

    `o` is the covered share of a cluster of area `A`, `N` is the other map's cluster k outside all
    truth, and `f = √A / (√A + D)` falls with the distance `D` between their centroids.
    """
    clusters, guesses = _clusters(truth_map), _clusters(other_map)
    area, guess_area = shapely.area(clusters), shapely.area(guesses)
    cluster, guess = shapely.STRtree(guesses).query(clusters, "intersects")
    overlap = shapely.area(shapely.intersection(clusters[cluster], guesses[guess]))
    covered = np.minimum(np.bincount(cluster, overlap, len(clusters)) / area, 1)
    outside = guess_area - np.bincount(guess, overlap, len(guesses))
    astray = outside > _HAIRLINE * guess_area
    outside, places = outside[astray], shapely.centroid(guesses[astray])
    scores = []
    for size, share, centre in zip(area, covered, shapely.centroid(clusters), strict=True):
        nearness = np.sqrt(size) / (np.sqrt(size) + shapely.distance(centre, places))
        credit = np.minimum(outside / size, size / outside).clip(max=1 - share) * nearness
        scores.append(share + credit.max(initial=0))
    return float(np.average(scores, weights=area))


def verdict(scores: dict[str, float | None]) -> str:
    if scores["giz_symmetric"] is None:
        return ""
    return "reliable" if scores["giz_symmetric"] >= RELIABLE else "not reliable"


def _clusters(shape: shapely.Geometry) -> np.ndarray:
    parts = shapely.get_parts(shape)
    return parts[shapely.area(parts) > 0]
