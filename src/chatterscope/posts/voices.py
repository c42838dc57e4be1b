"""Count posts so that one account cannot pass for many."""

from dataclasses import dataclass

import numpy as np

from chatterscope.posts.coded import tally


@dataclass(frozen=True)
class Voices:
    """Some posts, counted by term."""

    posts: np.ndarray
    accounts: np.ndarray
    busiest: np.ndarray  # the posts of the account that has most

    @classmethod
    def count(
        cls, term: np.ndarray, account: np.ndarray, size: int, crowd: bool = True
    ) -> "Voices":
        """Without a `crowd` to stand out from, no account is the busiest."""
        pairs, posts = tally(term.astype(np.int64) << 32 | account)
        busiest = np.zeros(size, np.int64)
        np.maximum.at(busiest, pairs >> 32, posts * crowd)
        return cls(
            np.bincount(term, minlength=size), np.bincount(pairs >> 32, minlength=size), busiest
        )

    def limited(self, allowance: int = 1) -> np.ndarray:
        """The posts, where no account counts for more than `allowance` or all others together."""
        others = self.posts - self.busiest
        return others + np.minimum(self.busiest, np.maximum(others, allowance))
