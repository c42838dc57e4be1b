"""Both kinds of hotspot map, for any subset of an area's posts."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from chatterscope.hotspots.gi_star import first_peak, gi_star
from chatterscope.hotspots.rate import MIN_TOPICAL_ACCOUNTS, Crowd
from chatterscope.posts.coded import distinct, run_starts, tally
from chatterscope.space import hexagons
from chatterscope.space.hexagons import Region
from chatterscope.space.outline import Outline
from chatterscope.space.projection import Projection
from chatterscope.stats import benjamini_hochberg

STATISTICS = ("rate", "gi_star")
FALSE_DISCOVERY_RATE = 0.05


@dataclass(frozen=True)
class Survey:
    """An area's posts on its lattice. A map is a table of significant hexagons, hottest first."""

    projection: Projection
    region: Region
    width: float
    hexagon: np.ndarray  # by post
    account: np.ndarray  # by post
    min_accounts: int = MIN_TOPICAL_ACCOUNTS

    @classmethod
    def of(
        cls,
        outline: Outline,
        width: float,
        lon: np.ndarray,
        lat: np.ndarray,
        account: np.ndarray,
        min_accounts: int = 0,
    ) -> "Survey":
        projection = Projection(outline.box)
        region = Region.covering(projection.to_metres(outline.polygon()), width)
        hexagon = hexagons.locate(*projection.metres(lon, lat), width)
        return cls(
            projection, region, width, hexagon, account, max(min_accounts, MIN_TOPICAL_ACCOUNTS)
        )

    def among(self, posts: np.ndarray) -> "Survey":
        return replace(self, hexagon=self.hexagon[posts], account=self.account[posts])

    @cached_property
    def crowd(self) -> Crowd:
        return Crowd.of(self.hexagon, self.account)

    def band(self, topical: np.ndarray) -> int:
        return first_peak(*tally(self.hexagon[topical]), self.region) if topical.any() else 1

    def rate(self, topical: np.ndarray) -> pd.DataFrame:
        crowd = self.crowd
        accounts, log_p = crowd.test(self.hexagon[topical], self.account[topical])
        tested = crowd.accounts >= MIN_TOPICAL_ACCOUNTS  # the others could never be significant
        log_p = log_p[tested]
        table = pd.DataFrame(
            {
                "key": crowd.keys[tested],
                "z": -special.ndtri_exp(log_p),
                "p": np.exp(log_p),
                "q": benjamini_hochberg(np.exp(log_p)),
                "accounts": accounts[tested],
                "all_accounts": crowd.accounts[tested],
            }
        )
        return self._published(table[table["q"] <= FALSE_DISCOVERY_RATE])

    def gi_star(self, topical: np.ndarray, band: float) -> pd.DataFrame:
        """Hot hexagons in the paper's bins of 90, 95 and 99%, after Benjamini-Hochberg."""
        keys, z = gi_star(*tally(self.hexagon[topical]), self.region, band)
        p = 2 * special.ndtr(-np.abs(z))
        table = pd.DataFrame(
            {"key": keys, "z": z, "p": p, "q": benjamini_hochberg(p, len(self.region))}
        )
        table = table[(table["z"] > 0) & (table["q"] <= 0.1)]
        return self._published(
            table.assign(
                confidence=np.select([table["q"] <= 0.01, table["q"] <= 0.05], [99, 95], 90),
                accounts=self._accounts_near(table["key"].to_numpy(), topical, band),
            )
        )

    def populated(self, most: int = 3000) -> pd.DataFrame:
        """The busiest hexagons with their accounts, as a backdrop that locates nobody."""
        keys = distinct(self.hexagon)
        accounts = np.bincount(
            distinct(np.searchsorted(keys, self.hexagon) << 32 | self.account) >> 32
        )
        table = pd.DataFrame({"key": keys, "accounts": accounts})
        return table[table["accounts"] >= self.min_accounts].nlargest(most, "accounts")

    def in_metres(self, table: pd.DataFrame) -> np.ndarray:
        return hexagons.polygons(table["key"].to_numpy(), self.width)

    def in_degrees(self, table: pd.DataFrame) -> np.ndarray:
        return self.projection.to_degrees(self.in_metres(table))

    def _published(self, table: pd.DataFrame) -> pd.DataFrame:
        table = table[table["accounts"] >= self.min_accounts]
        return table.sort_values("z", ascending=False, kind="stable")

    def _accounts_near(self, keys: np.ndarray, topical: np.ndarray, band: float) -> np.ndarray:
        order = np.lexsort([self.account[topical], self.hexagon[topical]])
        hexagon, account = self.hexagon[topical][order], self.account[topical][order]
        visits = distinct(np.concatenate([run_starts(hexagon), run_starts(account)]))
        hexagon, account = hexagon[visits], account[visits]
        spans = np.searchsorted(hexagon, keys[:, None, None] + hexagons.stencil(band) + [0, 1])
        return np.array(
            [
                len(distinct(np.concatenate([account[a:b] for a, b in rows])))
                for rows in spans.tolist()
            ],
            int,
        )
