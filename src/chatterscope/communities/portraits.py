"""What may be shown of a community: its territory and its words, never one person's."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from chatterscope.communities.people import People
from chatterscope.posts.coded import Coded, positions
from chatterscope.space import hexagons
from chatterscope.space.projection import Projection
from chatterscope.tables.keys import distinct, distinct_pairs, pack, run_starts, tally, unpack

WORDS = 8
_HEXAGONS_ACROSS = 20
_LEAST_WIDTH_M = 300
_WIDTHS_PER_DOUBLING = 2
_LEAST_Z = 4
_PAIRS_AT_ONCE = 2_000_000


def territory_width(points: np.ndarray) -> float:
    """One of a few fixed widths, as an exact one would tell how far apart two points lie."""
    extent = np.ptp(np.percentile(points, [5, 95], axis=0), axis=0).max()
    doublings = np.log2(max(extent / _HEXAGONS_ACROSS / _LEAST_WIDTH_M, 1))
    return _LEAST_WIDTH_M * 2 ** (round(doublings * _WIDTHS_PER_DOUBLING) / _WIDTHS_PER_DOUBLING)


class Presence:
    """Who has been in which hexagon."""

    def __init__(self, width: float) -> None:
        self.width = width
        self._keys = pa.array([], pa.int64())
        self._pairs = [np.zeros(0, np.int64)]

    @classmethod
    def of(cls, people: People) -> "Presence":
        presence = cls(territory_width(people.points))
        presence.add(people.owners(), *people.points.T)
        return presence

    def add(self, person: np.ndarray, x: np.ndarray, y: np.ndarray) -> None:
        keys = pa.array(hexagons.locate(x, y, self.width))
        self._keys = pc.unique(pa.concat_arrays([self._keys, keys]))
        self._pairs.append(distinct(pack(positions(keys, self._keys), person)))
        if sum(map(len, self._pairs[1:])) > max(len(self._pairs[0]), _PAIRS_AT_ONCE):
            self._pairs = [distinct(np.concatenate(self._pairs))]

    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The hexagons' keys, and the distinct pairs of a place among those and a person."""
        return self._keys.to_numpy(), *unpack(distinct(np.concatenate(self._pairs)))


def territories(
    presence: Presence, projection: Projection, community: np.ndarray, shown: int, min_accounts: int
) -> list[shapely.Geometry]:
    """For each of the first `shown` communities, the hexagons where it stands out most.

    A hexagon goes only to a community with `min_accounts` members there.
    """
    keys, hexagon, person = presence.pairs()
    hexagon, group, members, z = _standing_out(hexagon, community[person])
    fit = np.flatnonzero((members >= min_accounts) & (group < shown) & (z > 0))
    fit = fit[np.lexsort([-z[fit], keys[hexagon[fit]]])]
    best = fit[run_starts(hexagon[fit])]
    cells = hexagons.polygons(keys[hexagon[best]], presence.width)
    shapes = [shapely.union_all(cells[group[best] == number]) for number in range(shown)]
    return list(projection.to_degrees(np.array(shapes, object)))


def distinctive_words(
    posts: Coded, person: np.ndarray, community: np.ndarray, shown: int, min_accounts: int
) -> list[list[str]]:
    """For each of the first `shown` communities, words that unusually many of its members use."""
    term, speaker = distinct_pairs(posts.tokens, person[posts.post_of_token()])
    term, group, members, z = _standing_out(term, community[speaker])
    fit = np.flatnonzero((members >= min_accounts) & (z >= _LEAST_Z))
    fit = fit[np.argsort(-z[fit], kind="stable")]
    return [posts.terms.take(term[fit[group[fit] == n][:WORDS]]).to_pylist() for n in range(shown)]


def _standing_out(item: np.ndarray, group: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each item and community that meet, with the members who have it and a signed `√G²`.

    There is a row for each person who has an item.
    """
    pairs, members = tally(pack(item, group))
    items, groups = unpack(pairs)
    expected = np.bincount(item)[items] * np.bincount(group)[groups] / len(item)
    deviance = 2 * (members * np.log(members / expected) - members + expected)
    # A lone community is everywhere as common as expected, and still has a territory.
    return items, groups, members, np.sign(members - expected) * np.sqrt(deviance.clip(0)) + 1e-6
