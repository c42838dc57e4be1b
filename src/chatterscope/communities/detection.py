"""Find one set of people's communities, and say how far they can be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import Any

import numpy as np
from scipy import sparse

from chatterscope.communities import partition, scores
from chatterscope.communities.graph import Geometry, geographic, mixed, social
from chatterscope.communities.people import People
from chatterscope.settings import Community

TABLE = ["distance", "symmetriser", "alpha", "purity", "adjusted_rand"]
ALPHAS = (0, 0.25, 0.5, 0.75, 0.9, 1)
HELD_OUT = 0.2
_FEWEST_HELD_OUT = 20
_SEEDS = 3


@dataclass(frozen=True)
class Method:
    alpha: float
    social: str
    groups: int | None  # Leiden without, spectral with
    finish: str

    @classmethod
    def of(cls, community: Community) -> "Method":
        return cls(community.alpha, community.social, community.groups, community.finish)

    def cut(self, ties: sparse.csr_array, places: sparse.csr_array, seed: int = 0) -> np.ndarray:
        graph = mixed(social(ties, self.social), places, self.alpha)
        if self.groups is None:
            return partition.leiden(graph, seed)
        return partition.spectral(graph, self.groups, self.finish, seed)


def detect(
    people: People,
    geometry: Geometry,
    method: Method,
    truth: np.ndarray | None = None,
    seed: int = 0,
) -> tuple[np.ndarray, dict[str, float]]:
    """Each person's community, and whichever scores the data allow."""
    places = geographic(people, geometry, seed)
    runs = [method.cut(people.ties, places, seed + offset) for offset in range(_SEEDS)]
    agreements = [scores.adjusted_rand(*pair) for pair in combinations(runs, 2)]
    found = {"stability": float(np.mean(agreements))}
    kept, held = scores.split_ties(people.ties, HELD_OUT, seed)
    if held.nnz >= 2 * _FEWEST_HELD_OUT:
        found["held_out_modularity"] = scores.modularity(held, method.cut(kept, places, seed))
    return runs[0], found | ({} if truth is None else against(truth, runs[0]))


def against(truth: np.ndarray, found: np.ndarray) -> dict[str, float]:
    known = truth[truth >= 0], found[truth >= 0]
    return {"purity": scores.purity(*known), "adjusted_rand": scores.adjusted_rand(*known)}


def table(
    people: People, geometry: Geometry, method: Method, truth: np.ndarray, seed: int = 0
) -> Iterator[list[Any]]:
    """Rows for `TABLE`: centroids and all 24 distances between sets, at each α."""
    from chatterscope.communities.distances import DIRECTED, SYMMETRISERS

    for distance, symmetriser in [("centroid", ""), *product(DIRECTED, SYMMETRISERS)]:
        own = replace(geometry, distance=distance, symmetriser=symmetriser or "max")
        places = geographic(people, own, seed)
        for alpha in ALPHAS if people.ties.nnz else ALPHAS[:1]:
            found = replace(method, alpha=alpha).cut(people.ties, places, seed)
            yield [distance, symmetriser, alpha, *against(truth, found).values()]
