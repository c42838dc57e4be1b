"""The default map: where a topic is over-represented among the accounts that post there."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from chatterscope.hotspots.lattice import HexagonMap
from chatterscope.hotspots.visits import Visits, summed
from chatterscope.space.hexagons import Region, stencil
from chatterscope.stats import benjamini_hochberg, log_binomial_tail
from chatterscope.tables.keys import pack, tally, unpack

MIN_TOPICAL_ACCOUNTS = 5
FALSE_DISCOVERY_RATE = 0.05
NEIGHBOURHOOD = stencil(1)  # a hexagon and the six around it


@dataclass(frozen=True)
class Population:
    """Everybody who posts in each neighbourhood: the baseline of any topic."""

    keys: np.ndarray  # each neighbourhood's centre, sorted
    accounts: np.ndarray  # by neighbourhood
    activity: tuple[np.ndarray, ...]  # a neighbourhood, a number of posts, accounts with that many
    total_posts: int

    @classmethod
    def of(cls, visits: Visits, among: np.ndarray) -> "Population":
        """In the hexagons `among`."""
        keys = Region.around(among, NEIGHBOURHOOD).keys()
        pairs = accounts = np.zeros(0, np.int64)
        for block, posts in visits.posts_near(keys, NEIGHBOURHOOD, among):
            more, counts = tally(pack(np.repeat(block, np.diff(posts.indptr)), posts.data))
            pairs, accounts = summed(np.append(pairs, more), np.append(accounts, counts))
        place, posts = unpack(pairs)
        everybody = np.bincount(place, accounts).astype(int)
        return cls(keys, everybody, (place, posts, accounts), visits.total_posts)

    def shares(self, topical_accounts: np.ndarray, topical_posts: int) -> np.ndarray:
        """A topic's share of the accounts, pooled over the neighbourhoods, and of the posts."""
        totals = np.maximum([self.accounts.sum(), self.total_posts], 1)
        return np.array([topical_accounts.sum(), topical_posts]) / totals

    def chances(self, account_share: float, post_share: float) -> np.ndarray:
        """By neighbourhood, the chance that an account is topical: the larger of two.

        One takes every account as equally likely. The other allows that an account with more posts
        has more chances, each the topic's `post_share`.
        """
        place, posts, accounts = self.activity
        expected = np.bincount(place, accounts * (1 - (1 - post_share) ** posts))
        return (expected / self.accounts).clip(account_share, 1)


def log_p_values(topical: np.ndarray, accounts: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """`ln P[Binomial(accounts, chances) ≥ topical]`."""
    log_p, some = np.zeros(len(topical)), topical > 0
    log_p[some] = log_binomial_tail(topical[some], accounts[some], chances[some])
    return log_p


def significant_rates(
    keys: np.ndarray,
    topical: np.ndarray,
    accounts: np.ndarray,
    chances: np.ndarray,
    weighted: bool = False,
) -> HexagonMap:
    """The neighbourhoods with significantly many `topical` among their `accounts`.

    If `weighted`, each test's share of the false discovery rate follows its accounts, as the
    larger have the power to use it (Genovese, Roeder and Wasserman 2006).
    """
    tested = accounts >= MIN_TOPICAL_ACCOUNTS  # the others could never be significant
    keys, topical, accounts = keys[tested], topical[tested], accounts[tested]
    log_p = log_p_values(topical * (topical >= MIN_TOPICAL_ACCOUNTS), accounts, chances[tested])
    p = np.exp(log_p)
    weights = accounts if weighted else np.ones(len(p))
    q = np.maximum(benjamini_hochberg(p * weights.sum() / (weights * len(p))), p)
    tests = {"z": -special.ndtri_exp(log_p), "p": p, "q": q}
    every = HexagonMap(keys, tests | {"accounts": topical, "all_accounts": accounts})
    return every.keep(every["q"] <= FALSE_DISCOVERY_RATE).descending("z")
