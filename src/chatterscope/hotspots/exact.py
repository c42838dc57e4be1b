"""Maps from the counts as they are. They can be solved for single accounts, so they are private."""

from dataclasses import dataclass
from functools import cached_property

from chatterscope.hotspots.gi_star import first_peak, significant_counts
from chatterscope.hotspots.lattice import HexagonMap, Lattice
from chatterscope.hotspots.rate import (
    MIN_TOPICAL_ACCOUNTS,
    NEIGHBOURHOOD,
    Population,
    significant_rates,
)
from chatterscope.hotspots.visits import Visits
from chatterscope.space.hexagons import stencil


@dataclass(frozen=True)
class ExactMaps:
    """Maps any `topical` posts among those of the `baseline`. The hottest hexagon comes first."""

    lattice: Lattice
    baseline: Visits

    @cached_property
    def population(self) -> Population:
        return Population.of(self.baseline, self.baseline.keys)

    def band(self, topical: Visits) -> int:
        return first_peak(topical.keys, topical.posts, self.lattice.region)

    def rate(self, topical: Visits) -> HexagonMap:
        population = self.population
        accounts = topical.accounts_near(population.keys, NEIGHBOURHOOD)
        chances = population.chances(*population.shares(accounts, topical.total_posts))
        return significant_rates(population.keys, accounts, population.accounts, chances)

    def gi_star(self, topical: Visits, band: float) -> HexagonMap:
        hot = significant_counts(topical.keys, topical.posts, self.lattice.region, band)
        hot.columns["accounts"] = topical.accounts_near(hot.keys, stencil(band))
        return hot.keep(hot["accounts"] >= MIN_TOPICAL_ACCOUNTS)
