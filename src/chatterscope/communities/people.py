"""People as sets of points, with the ties between them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from chatterscope.errors import UserError
from chatterscope.space.projection import Projection

MOST_POINTS = 100  # of one person, for the distances between sets


@dataclass(frozen=True)
class People:
    """Person `i` has `points[offsets[i]:offsets[i + 1]]`, which may be none."""

    names: list[str]
    points: np.ndarray  # (points, 2), in metres
    offsets: np.ndarray
    ties: sparse.csr_array  # symmetric: how often two people met or spoke
    projection: Projection
    ties_sampled: bool = False  # whether there were too many ties to keep them all

    def __post_init__(self) -> None:
        if len(self.names) < 2:
            raise UserError("Communities need two people or more.")

    @classmethod
    def of(
        cls,
        names: list[str],
        person: np.ndarray,
        lon: np.ndarray,
        lat: np.ndarray,
        ties: sparse.csr_array,
        ties_sampled: bool = False,
    ) -> "People":
        projection = Projection.around(lon, lat)
        points = np.column_stack(projection.metres(lon, lat))[np.argsort(person, kind="stable")]
        offsets = np.cumsum([0, *np.bincount(person, minlength=len(names))])
        return cls(names, points, offsets, ties, projection, ties_sampled)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    def owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), self.sizes)

    def centroids(self) -> "People":
        """Everybody with points as one point."""
        sizes = self.sizes
        points = np.add.reduceat(self.points, self.offsets[:-1][sizes > 0]) / sizes[sizes > 0, None]
        return replace(self, points=points, offsets=np.cumsum([0, *(sizes > 0)]))

    def thinned(self, most: int, seed: int) -> "People":
        """A random `most` of each person's points."""
        if self.sizes.max() <= most:
            return self
        owners = self.owners()
        order = np.lexsort([np.random.default_rng(seed).random(len(owners)), owners])
        kept = np.sort(order[np.arange(len(order)) - self.offsets[owners] < most])
        offsets = np.cumsum([0, *self.sizes.clip(max=most)])
        return replace(self, points=self.points[kept], offsets=offsets)
