"""What may be shown of a community: its territory and its words, never one person's."""

import numpy as np
import shapely

from chatterscope.communities.people import People
from chatterscope.posts.coded import Coded, distinct, run_starts, tally
from chatterscope.posts.stopwords import is_stop_word
from chatterscope.space import hexagons

WORDS = 8
_HEXAGONS_ACROSS = 20
_LEAST_WIDTH_M = 300
_LEAST_Z = 4


def territories(
    people: People, community: np.ndarray, shown: int, min_accounts: int
) -> list[shapely.Geometry]:
    """For each of the first `shown` communities, the hexagons where it stands out most."""
    extent = np.ptp(np.percentile(people.points, [5, 95], axis=0), axis=0).max()
    width = max(extent / _HEXAGONS_ACROSS, _LEAST_WIDTH_M)
    x, y = people.points.T
    keys, hexagon = np.unique(hexagons.locate(x, y, width), return_inverse=True)
    hexagon, group, members, z = _standing_out(hexagon, people.owners(), community)
    fit = np.flatnonzero((members >= min_accounts) & (group < shown) & (z > 0))
    fit = fit[np.lexsort([-z[fit], hexagon[fit]])]
    best = fit[run_starts(hexagon[fit])]
    cells = hexagons.polygons(keys[hexagon[best]], width)
    shapes = [shapely.union_all(cells[group[best] == number]) for number in range(shown)]
    return list(people.projection.to_degrees(np.array(shapes, object)))


def distinctive_words(
    posts: Coded,
    person: np.ndarray,
    community: np.ndarray,
    shown: int,
    min_accounts: int,
    stop_words: list[str] | None = None,
) -> list[list[str]]:
    """For each of the first `shown` communities, words that unusually many of its members use."""
    posts = posts.without(is_stop_word(posts.terms, posts.counts(), stop_words))
    term, group, members, z = _standing_out(posts.tokens, person[posts.post_of_token()], community)
    fit = np.flatnonzero((members >= min_accounts) & (z >= _LEAST_Z))
    fit = fit[np.argsort(-z[fit], kind="stable")]
    return [posts.terms.take(term[fit[group[fit] == n][:WORDS]]).to_pylist() for n in range(shown)]


def _standing_out(
    item: np.ndarray, person: np.ndarray, community: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Each item and community that meet, with the members who have it and a signed `√G²`."""
    held = distinct(item.astype(np.int64) << 32 | person)
    item, group = held >> 32, community[held & (2**32 - 1)]
    pairs, members = tally(item << 32 | group)
    items, groups = pairs >> 32, pairs & (2**32 - 1)
    expected = np.bincount(item)[items] * np.bincount(group)[groups] / len(held)
    deviance = 2 * (members * np.log(members / expected) - members + expected)
    # A lone community is everywhere as common as expected, and still has a territory.
    return items, groups, members, np.sign(members - expected) * np.sqrt(deviance.clip(0)) + 1e-6
