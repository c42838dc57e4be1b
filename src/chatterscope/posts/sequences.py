"""Posts as runs of numbers, whatever the numbers stand for."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import or_
from typing import Self

import numpy as np

from chatterscope.tables.keys import runs

_FEW_NUMBERS = 4  # are quicker to compare with than to look up


@dataclass(frozen=True)
class Sequences:
    """Post `i` is `tokens[offsets[i]:offsets[i + 1]]`."""

    tokens: np.ndarray
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return self.offsets[1:] - self.offsets[:-1]

    def post_of_token(self) -> np.ndarray:
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def post_at(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.offsets, places, "right") - 1

    def places_of(self, numbers: np.ndarray, size: int) -> np.ndarray:
        """Where any of some of the `size` numbers stand among the tokens. -1 is none."""
        if 0 < len(numbers) <= _FEW_NUMBERS:
            return np.flatnonzero(reduce(or_, (self.tokens == n for n in numbers.tolist())))
        wanted = np.zeros(size + 1, bool)
        wanted[numbers] = True
        return np.flatnonzero(wanted.take(self.tokens))

    def keep_tokens(self, keep: np.ndarray) -> Self:
        dropped = np.flatnonzero(~keep)
        offsets = self.offsets - np.searchsorted(dropped, self.offsets)
        return replace(self, tokens=self.tokens[keep], offsets=offsets) if len(dropped) else self

    def keep_posts(self, keep: np.ndarray | slice) -> Self:
        """`keep` is a mask, some posts' places, or a slice."""
        lengths = self.offsets[1:][keep] - self.offsets[:-1][keep]
        offsets = np.concatenate([[0], np.cumsum(lengths)])
        if isinstance(keep, slice):
            tokens = self.tokens[self.offsets[keep.start or 0] :][: offsets[-1]]
        elif keep.dtype == bool:
            tokens = self.tokens[np.repeat(keep, self.lengths)]
        else:
            tokens = self.tokens[runs(self.offsets[keep], lengths)]
        return replace(self, tokens=tokens, offsets=offsets)

    def spelled_out(self, parts: "Sequences") -> "Sequences":
        """With each token replaced by the run of `parts` that it numbers."""
        lengths = parts.lengths.astype(np.int32)[self.tokens]
        places = runs(parts.offsets.astype(np.int32)[self.tokens], lengths)
        ends = np.concatenate([np.zeros(1, np.int32), np.cumsum(lengths, dtype=np.int32)])
        return Sequences(parts.tokens[places], ends[self.offsets].astype(np.int64))

    def used(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """Which of `size` numbers occur, and the tokens as places among those."""
        occurs = np.zeros(size, bool)
        occurs[self.tokens] = True
        numbers = np.flatnonzero(occurs)
        if len(numbers) == size:
            return numbers, self.tokens
        place = np.empty(size, np.int32)
        place[numbers] = np.arange(len(numbers), dtype=np.int32)
        return numbers, place[self.tokens]
