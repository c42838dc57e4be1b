"""Ties between people, as symmetric sparse matrices of counts."""

import numpy as np
from scipy import sparse

from chatterscope.tables.keys import distinct_pairs, pack, run_starts, unpack

_LEAST_BUDGET, _BUDGET_PER_PERSON = 1_500_000, 10
_PAIRS_AT_ONCE = 2_000_000


def pair_counts(first: np.ndarray, second: np.ndarray, size: int) -> sparse.csr_array:
    """How often each two people are listed together, in either order."""
    apart = first != second
    counts = sparse.csr_array((np.ones(apart.sum()), (first[apart], second[apart])), (size, size))
    return counts + counts.T


def scrambled(numbers: np.ndarray) -> np.ndarray:
    """64 bits that look random and depend only on each number (SplitMix64's last step)."""
    bits = numbers.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    return bits


class SharedEvents:
    """Counts the events that each two people share.

    Pairs grow with the square of an event's size, so past a budget a random sample is kept. A
    pair's chance falls with the size of its event: a crowd is thinned long before a small party.
    """

    def __init__(self, people: int) -> None:
        self._people = people
        self._budget = max(_LEAST_BUDGET, _BUDGET_PER_PERSON * people)
        self._cutoff = np.inf  # pairs that rank above it are left out
        self._parts = [(np.zeros(0, np.int64), np.zeros(0, np.float32), np.zeros(0, np.float32))]
        self._waiting = 0

    @property
    def sampled(self) -> bool:
        self._merge()
        return bool(self._cutoff < np.inf)

    def add(self, person: np.ndarray, event: np.ndarray, largest: float = np.inf) -> None:
        """All who attended some events. Those with more than `largest` people are left out."""
        event, person = distinct_pairs(event, person)
        attendance = np.bincount(event, minlength=1)
        size, end = attendance[event], np.cumsum(attendance)[event]
        first, step = np.flatnonzero(size <= largest), 1
        while len(first := first[first + step < end[first]]):
            self._add(pack(person[first], person[first + step]), size[first])
            step += 1

    def add_pairs(self, first: np.ndarray, second: np.ndarray) -> None:
        """Two people each, as in a mention. They are thinned last."""
        low, high = np.minimum(first, second), np.maximum(first, second)
        self._add(pack(low, high)[low < high], 1)

    def ties(self) -> sparse.csr_array:
        self._merge()
        [(pairs, counts, _)] = self._parts
        first, second = (end.astype(np.int32) for end in unpack(pairs))
        upper = sparse.csr_array((counts.astype(float), (first, second)), (self._people,) * 2)
        return upper + upper.T

    def _add(self, pairs: np.ndarray, size: np.ndarray | int) -> None:
        ranks = (scrambled(pairs) * (size / 2**64)).astype(np.float32)
        kept = ranks < self._cutoff
        self._parts.append((pairs[kept], np.ones(kept.sum(), np.float32), ranks[kept]))
        self._waiting += int(kept.sum())
        if self._waiting > max(_PAIRS_AT_ONCE, self._budget // 2):
            self._merge()

    def _merge(self) -> None:
        pairs, counts, ranks = map(np.concatenate, zip(*self._parts, strict=True))
        order = np.argsort(pairs)
        starts = run_starts(pairs[order])
        pairs = pairs[order[starts]]
        counts = np.add.reduceat(counts[order], starts)
        ranks = np.minimum.reduceat(ranks[order], starts)
        if len(pairs) > self._budget:
            self._cutoff = np.partition(ranks, self._budget)[self._budget]
        kept = ranks < self._cutoff
        self._parts, self._waiting = [(pairs[kept], counts[kept], ranks[kept])], 0
