"""The graph that is cut into communities: `A = α·S + (1 − α)·G`, both sparse."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from chatterscope.communities.barriers import Barriers, open_country
from chatterscope.communities.people import MOST_POINTS, People
from chatterscope.settings import Community

CANDIDATES, NEIGHBOURS = 100, 30
SCALE_NEIGHBOUR, LEAST_SCALE_M = 7, 50
_FEWEST_TIES = 2  # a person, when ties are scaled
_PEOPLE_AT_ONCE = 10_000
_FAINTEST = 1e-6  # so that even a remote person is placed by geography


@dataclass(frozen=True)
class Geometry:
    distance: str
    symmetriser: str
    norm: float
    barriers: Barriers | None

    @classmethod
    def of(cls, community: Community, barriers: Barriers | None = None) -> "Geometry":
        return cls(community.distance, community.symmetriser, community.norm, barriers)


def geographic(people: People, geometry: Geometry, seed: int = 0) -> sparse.csr_array:
    """`G = exp(−h² / σᵢσⱼ)` to each person's nearest, with σ the distance to the seventh."""
    located = np.flatnonzero(people.sizes)
    if len(located) < 2:
        return sparse.csr_array((len(people), len(people)))
    others, distances = _nearest(people, located, geometry, seed)
    reachable = np.isfinite(distances)
    known = np.where(reachable, distances, 0)
    scale = known[:, :SCALE_NEIGHBOUR].max(1).clip(LEAST_SCALE_M)
    weights = np.exp(-np.square(known) / (scale[:, None] * scale[others])).clip(_FAINTEST)
    ends = np.repeat(located, reachable.sum(1)), located[others[reachable]]
    one_way = sparse.csr_array((weights[reachable], ends), (len(people), len(people)))
    return one_way.maximum(one_way.T)


def social(ties: sparse.csr_array, kind: str) -> sparse.csr_array:
    """1 for any tie, or `ln(1 + shared) / ln(1 + most shared)`."""
    return ties.sign() if kind == "binary" or not ties.nnz else ties.log1p() / np.log1p(ties.max())


def mixed(ties: sparse.csr_array, places: sparse.csr_array, alpha: float) -> sparse.csr_array:
    """Each part is first scaled to a mean degree of 1, so that α carries between distances."""
    size = ties.shape[0]
    # A handful of ties would otherwise weigh so much that each pair became a community.
    least = size * _FEWEST_TIES * ties.data.mean() if ties.nnz else 1
    social_part = ties * (alpha * size / max(ties.sum(), least))
    return social_part + places * ((1 - alpha) * size / (places.sum() or 1))


def _nearest(
    people: People, located: np.ndarray, geometry: Geometry, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """The nearest others as places in `located`, and their distances, in order."""
    centroids = people.centroids()
    plain = geometry.distance == "centroid" and not geometry.barriers
    count = min(NEIGHBOURS if plain else CANDIDATES, len(located) - 1)
    # One query for each spot, as a tree cannot split a heap of equal points.
    spots, spot = np.unique(centroids.points, axis=0, return_inverse=True)
    distances, others = KDTree(centroids.points).query(spots, count + 1, p=geometry.norm)
    distances, others = distances[spot], others.astype(np.int32)[spot]
    own = np.arange(len(located))[:, None]
    if not plain:
        from chatterscope.communities.distances import set_distances

        as_sets = geometry.distance != "centroid"
        sets = people.thinned(MOST_POINTS, seed) if as_sets else centroids
        barriers = geometry.barriers
        routes = (
            barriers.routes(sets.points, geometry.norm) if barriers else open_country(sets.points)
        )
        options = geometry.distance if as_sets else "min", geometry.symmetriser, geometry.norm
        for first in range(0, len(located), _PEOPLE_AT_ONCE):
            rows = slice(first, first + _PEOPLE_AT_ONCE)
            pairs = located[np.stack(np.broadcast_arrays(own[rows], others[rows]), -1)]
            found = set_distances(sets.points, sets.offsets, pairs.reshape(-1, 2), routes, *options)
            distances[rows] = found.reshape(pairs.shape[:2])
    distances[others == own] = np.inf
    order = np.argsort(distances, axis=1, kind="stable")[:, : min(NEIGHBOURS, count)]
    return np.take_along_axis(others, order, 1), np.take_along_axis(distances, order, 1)
