"""Count posts so that one account cannot pass for many."""

from dataclasses import dataclass

import numpy as np

from chatterscope.tables.keys import pack, tally, unpack


@dataclass(frozen=True)
class AccountCounts:
    """Some posts, counted by term."""

    posts: np.ndarray
    accounts: np.ndarray
    busiest: np.ndarray  # the posts of the account that has most

    @classmethod
    def of(cls, term: np.ndarray, account: np.ndarray, size: int) -> "AccountCounts":
        pairs, posts = tally(pack(term, account))
        held, busiest = unpack(pairs)[0], np.zeros(size, np.int64)
        np.maximum.at(busiest, held, posts)
        return cls(np.bincount(term, minlength=size), np.bincount(held, minlength=size), busiest)

    def __add__(self, other: "AccountCounts") -> "AccountCounts":
        """With the posts of other accounts."""
        busiest = np.maximum(self.busiest, other.busiest)
        return AccountCounts(self.posts + other.posts, self.accounts + other.accounts, busiest)

    def __getitem__(self, terms: slice) -> "AccountCounts":
        return AccountCounts(self.posts[terms], self.accounts[terms], self.busiest[terms])

    def limited(self, allowance: int = 1) -> np.ndarray:
        """The posts, where no account counts for more than `allowance` or all others together."""
        others = self.posts - self.busiest
        return others + np.minimum(self.busiest, np.maximum(others, allowance))
