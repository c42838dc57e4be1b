"""The default map: where a topic is over-represented among the accounts that post there."""

from dataclasses import dataclass

import numpy as np

from chatterscope.posts.coded import distinct, run_starts, tally
from chatterscope.space.hexagons import Region, stencil
from chatterscope.stats import log_binomial_tail

MIN_TOPICAL_ACCOUNTS = 5
_SEVEN = Region.around(np.zeros(1, np.int64), stencil(1)).keys()


@dataclass(frozen=True)
class Crowd:
    """Everybody who posts in each 7-cell neighbourhood: the baseline of any topic."""

    keys: np.ndarray  # each neighbourhood's centre, sorted
    accounts: np.ndarray  # by neighbourhood
    posts: np.ndarray  # by account in a neighbourhood, one neighbourhood after the other
    total_posts: int

    @classmethod
    def of(cls, hexagon: np.ndarray, account: np.ndarray) -> "Crowd":
        keys = Region.around(distinct(hexagon), stencil(1)).keys()
        visits, posts = tally(np.searchsorted(keys, hexagon) << 32 | account)
        spread = _spread(keys, visits).ravel()
        order = np.argsort(spread, kind="stable")  # seven sorted runs, so a quick merge
        spread = spread[order]
        starts = run_starts(spread)
        posts = np.add.reduceat(np.tile(posts, len(_SEVEN))[order], starts)
        return cls(
            keys, np.bincount(spread[starts] >> 32, minlength=len(keys)), posts, len(hexagon)
        )

    def test(self, hexagon: np.ndarray, account: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For the topic's posts: each neighbourhood's topical accounts, and `ln p`.

        `p` is the larger of two exact binomial tails. One takes every account as equally likely to
        be topical. The other allows that an account with more posts has more chances.
        """
        visits = distinct(np.searchsorted(self.keys, hexagon) << 32 | account)
        present = distinct(_spread(self.keys, visits).ravel())
        topical = np.bincount(present >> 32, minlength=len(self.keys))
        enough = topical >= MIN_TOPICAL_ACCOUNTS
        log_p = np.zeros(len(self.keys))
        if enough.any():
            chances = 1 - (1 - len(hexagon) / self.total_posts) ** self.posts
            expected = np.add.reduceat(chances, np.cumsum(self.accounts) - self.accounts)
            k, n = topical[enough], self.accounts[enough]
            log_p[enough] = np.maximum(
                log_binomial_tail(k, n, topical.sum() / self.accounts.sum()),
                log_binomial_tail(k, n, (expected[enough] / n).clip(max=1)),
            )
        return topical, log_p


def _spread(keys: np.ndarray, visits: np.ndarray) -> np.ndarray:
    """Each visit (`cell << 32 | account`) again for the seven neighbourhoods that hold its cell."""
    cell, account = keys[visits >> 32], visits & (2**32 - 1)
    return np.array([np.searchsorted(keys, cell + step) << 32 | account for step in _SEVEN])
