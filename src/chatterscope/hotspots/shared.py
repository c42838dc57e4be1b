"""Maps for sharing. Their inputs are made safe before any statistic, as a statistic can be undone.

- A hexagon counts only with `min_accounts` accounts, and for a topic with as many topical ones.
- Accounts are counted, not posts, so that one busy account raises no peak.
- Counts go in steps of `min_accounts`, so that two maps never differ by one known account.
- The main rate map alone takes no steps, and counts the sparse hexagons of a peak as one pool.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from chatterscope.hotspots.gi_star import first_peak, significant_counts
from chatterscope.hotspots.lattice import HexagonMap, Lattice
from chatterscope.hotspots.rate import (
    MIN_TOPICAL_ACCOUNTS,
    NEIGHBOURHOOD,
    Population,
    log_p_values,
    significant_rates,
)
from chatterscope.hotspots.visits import Visits
from chatterscope.space.hexagons import Region, stencil, stencil_sums

_BACKDROP_HEXAGONS = 3000
_OVERLAPPING = Region.around(np.zeros(1, np.int64), stencil(2)).keys()


@dataclass(frozen=True)
class SharedMaps:
    """Maps any `topical` posts among those of the `baseline`. The hottest hexagon comes first."""

    lattice: Lattice
    baseline: Visits
    min_accounts: int

    @cached_property
    def population(self) -> Population:
        return Population.of(self.baseline, self._safe_hexagons(self.baseline))

    def band(self, topical: Visits) -> int:
        return first_peak(*self._safe_counts(topical), self.lattice.region)

    def rate(self, topical: Visits, main: bool = False) -> HexagonMap:
        """Only one map of a topic may be the `main` one, as two such could be differenced."""
        keys, everybody = self.population.keys, self.population.accounts
        populated, safe = self._safe_hexagons(self.baseline), self._safe_hexagons(topical)
        present = topical.accounts_near(keys, NEIGHBOURHOOD, populated)
        shares = self.population.shares(present, topical.total_posts)
        chances = _two_digits(self.population.chances(*_two_digits(shares)))
        accounts = topical.accounts_near(keys, NEIGHBOURHOOD, safe)
        if main:
            # The peaks follow from safe counts and share no hexagon, so no two pools overlap.
            ranking = np.lexsort([-everybody, log_p_values(accounts, everybody, chances)])
            peaks = _apart(keys, ranking[everybody[ranking] >= MIN_TOPICAL_ACCOUNTS])
            sparse = stencil_sums(populated, ~np.isin(populated, safe), keys[peaks], NEIGHBOURHOOD)
            # A pool counts for no more than would fit with any one of its hexagons empty.
            pools = np.minimum((present - accounts)[peaks], (sparse - 1) * (self.min_accounts - 1))
            accounts[peaks] += pools * (pools >= self.min_accounts)
        else:
            accounts, everybody = self._rounded_down(accounts), -self._rounded_down(-everybody)
        # Weighting wins back the power that is lost with the sparse hexagons.
        return significant_rates(keys, accounts, everybody, chances, weighted=True)

    def gi_star(self, topical: Visits, band: float) -> HexagonMap:
        keys, counts = self._safe_counts(topical)
        hot = significant_counts(keys, counts, self.lattice.region, band)
        accounts = self._rounded_down(topical.accounts_near(hot.keys, stencil(band), keys))
        hot.columns["accounts"] = accounts
        return hot.keep(accounts >= MIN_TOPICAL_ACCOUNTS)

    def populated(self) -> HexagonMap:
        """The busiest hexagons, as a backdrop."""
        keys, accounts = self._safe_counts(self.baseline)
        busiest = HexagonMap(keys, {"accounts": accounts}).descending("accounts")
        shown = np.flatnonzero(busiest["accounts"] >= MIN_TOPICAL_ACCOUNTS)
        return busiest.keep(shown[:_BACKDROP_HEXAGONS])

    def _safe_hexagons(self, visits: Visits) -> np.ndarray:
        return visits.keys[visits.accounts >= self.min_accounts]

    def _safe_counts(self, visits: Visits) -> tuple[np.ndarray, np.ndarray]:
        accounts = self._rounded_down(visits.accounts)
        return visits.keys[accounts > 0], accounts[accounts > 0]

    def _rounded_down(self, accounts: np.ndarray) -> np.ndarray:
        return accounts // self.min_accounts * self.min_accounts


def _apart(keys: np.ndarray, ranking: np.ndarray) -> np.ndarray:
    """Those places in `ranking` whose neighbourhood shares no hexagon with one chosen before."""
    chosen: list[int] = []
    taken: set[int] = set()
    for place, key in zip(ranking.tolist(), keys[ranking].tolist(), strict=True):
        if key not in taken:
            chosen.append(place)
            taken.update((key + _OVERLAPPING).tolist())
    return np.array(chosen, int)


def _two_digits(chances: np.ndarray) -> np.ndarray:
    """All the digits would tell where and how often single accounts posted."""
    unit = 10 ** (np.floor(np.log10(chances.clip(1e-12))) - 1)
    return (np.rint(chances / unit) * unit).clip(max=1)
