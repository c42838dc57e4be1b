"""One level of a Kneser-Ney model, for all cells at once."""

from dataclasses import dataclass

import numpy as np

from chatterscope.tables.keys import run_lengths, run_starts

FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)


@dataclass(frozen=True)
class Level:
    """Counts of a word after a context, in a cell.

    A *history* is `context << cell_bits | cell`, and a key is `history << word_bits | word`.
    """

    keys: np.ndarray  # sorted
    counts: np.ndarray
    histories: np.ndarray  # sorted
    totals: np.ndarray  # by history
    released: np.ndarray  # by history: the count that discounting frees
    followers: np.ndarray  # by history: distinct words
    discounts: np.ndarray  # (cells, 4), for counts of 0, 1, 2, and 3 or more

    @classmethod
    def of(cls, keys: np.ndarray, counts: np.ndarray, word_bits: int, cell_bits: int) -> "Level":
        history = keys >> word_bits
        slot = (history & (2**cell_bits - 1)) * 6 + np.minimum(counts, 5)
        discounts = modified_discounts(np.bincount(slot, minlength=6 << cell_bits).reshape(-1, 6))
        taken = discounts[:, [0, 1, 2, 3, 3, 3]].ravel()[slot]
        starts = run_starts(history)
        totals, released = np.add.reduceat(counts, starts), np.add.reduceat(taken, starts)
        followers = run_lengths(starts, len(keys)).astype(np.int32)
        return cls(
            keys, counts.astype(np.int32), history[starts], totals, released, followers, discounts
        )

    def count(self, keys: np.ndarray) -> np.ndarray:
        return _look_up(self.keys, keys, self.counts)[0]

    def total(self, histories: np.ndarray) -> np.ndarray:
        return _look_up(self.histories, histories, self.totals)[0]

    def smoothed(
        self,
        histories: np.ndarray,
        keys: np.ndarray,
        lower: np.ndarray | float,
        as_printed: bool = False,
    ) -> np.ndarray:
        """`(max(c − d, 0) + released · lower) / total`, or `lower` after an unseen history.

        The paper prints `d · followers` for `released`, with the `d` of the pair that is asked
        about. That does not sum to 1.
        """
        count = self.count(keys)
        total, released, followers = _look_up(
            self.histories, histories, self.totals, self.released, self.followers
        )
        cell = histories & (len(self.discounts) - 1)
        if as_printed:
            released = self.discounts[cell, count.clip(1, 3)] * followers
        kept = count - self.discounts[cell, np.minimum(count, 3)]
        return np.where(total > 0, (kept + released * lower) / np.maximum(total, 1), lower)


def modified_discounts(seen: np.ndarray) -> np.ndarray:
    """Chen and Goodman's three discounts, from how many pairs each cell saw 0, 1, 2... times."""
    n = seen.astype(float)
    with np.errstate(divide="ignore", invalid="ignore"):
        y = n[:, [1]] / (n[:, [1]] + 2 * n[:, [2]])
        found = [1, 2, 3] - np.array([2, 3, 4]) * y * n[:, 2:5] / n[:, 1:4]
    defined = ((found > 0) & (found < [1, 2, 3])).all(1, keepdims=True)
    return np.pad(np.where(defined, found, FALLBACK_DISCOUNTS), [(0, 0), (1, 0)])


def _look_up(keys: np.ndarray, wanted: np.ndarray, *columns: np.ndarray) -> list[np.ndarray]:
    """Each column's value for the wanted keys, and 0 for an absent one."""
    if not len(keys):
        return [np.zeros(np.shape(wanted), column.dtype) for column in columns]
    place = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    found = keys[place] == wanted
    return [column[place] * found for column in columns]
