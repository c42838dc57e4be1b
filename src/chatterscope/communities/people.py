"""People as sets of points, with the ties between them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from chatterscope.errors import UserError
from chatterscope.posts.coded import distinct
from chatterscope.space.projection import Projection

MAX_EVENT_PAIRS = 50_000_000


@dataclass(frozen=True)
class People:
    """Person `i` has `points[offsets[i]:offsets[i + 1]]`, which may be none."""

    names: list[str]
    points: np.ndarray  # (points, 2), in metres
    offsets: np.ndarray
    ties: sparse.csr_array  # symmetric: how often two people met or spoke
    projection: Projection

    @classmethod
    def of(
        cls,
        names: list[str],
        person: np.ndarray,
        lon: np.ndarray,
        lat: np.ndarray,
        ties: sparse.csr_array,
    ) -> "People":
        if len(names) < 2:
            raise UserError("Communities need two people or more.")
        projection = Projection.around(lon, lat)
        points = np.column_stack(projection.metres(lon, lat))[np.argsort(person, kind="stable")]
        offsets = np.cumsum([0, *np.bincount(person, minlength=len(names))])
        return cls(names, points, offsets, ties, projection)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    def owners(self) -> np.ndarray:
        return np.repeat(np.arange(len(self)), self.sizes)

    def centroids(self) -> "People":
        """Everybody with points as one point."""
        owners, sizes = self.owners(), self.sizes
        sums = np.column_stack([np.bincount(owners, axis, len(self)) for axis in self.points.T])
        points = sums[sizes > 0] / sizes[sizes > 0, None]
        return replace(self, points=points, offsets=np.cumsum([0, *(sizes > 0)]))

    def thinned(self, most: int, seed: int) -> "People":
        """A random `most` of each person's points."""
        owners = self.owners()
        order = np.lexsort([np.random.default_rng(seed).random(len(owners)), owners])
        kept = np.sort(order[np.arange(len(order)) - self.offsets[owners] < most])
        offsets = np.cumsum([0, *self.sizes.clip(max=most)])
        return replace(self, points=self.points[kept], offsets=offsets)


def pair_counts(first: np.ndarray, second: np.ndarray, size: int) -> sparse.csr_array:
    """How often each two people are listed together, in either order."""
    apart = first != second
    counts = sparse.csr_array((np.ones(apart.sum()), (first[apart], second[apart])), (size, size))
    return counts + counts.T


def shared_events(
    person: np.ndarray, event: np.ndarray, size: int, largest: float = np.inf
) -> sparse.csr_array:
    """How many events each two people share, leaving out those with more than `largest` people."""
    present = distinct(event.astype(np.int64) << 32 | person)
    crowds = np.bincount(present >> 32, minlength=1)
    counted = (crowds > 1) & (crowds <= largest)
    if np.square(crowds[counted], dtype=float).sum() > MAX_EVENT_PAIRS:
        raise UserError(
            f"The events tie over {MAX_EVENT_PAIRS:,} pairs of people, and one holds "
            f"{crowds.max():,}. Leave the `event` of such crowds empty."
        )
    present = present[counted[present >> 32]]
    places = present & (2**32 - 1), present >> 32
    attendance = sparse.csr_array((np.ones(len(present)), places), (size, len(crowds)))
    upper = sparse.triu(attendance @ attendance.T, 1, "csr")
    return upper + upper.T
