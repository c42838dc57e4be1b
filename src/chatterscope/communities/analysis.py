"""From one `communities` section of the config to everything that is written of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from chatterscope.communities.barriers import Barriers
from chatterscope.communities.detection import Method, detect, table
from chatterscope.communities.from_posts import Posters
from chatterscope.communities.from_tables import read_people, read_truth
from chatterscope.communities.graph import Geometry
from chatterscope.communities.people import People
from chatterscope.communities.portraits import Presence, distinctive_words, territories
from chatterscope.posts.store import Store
from chatterscope.settings import Community, Settings
from chatterscope.space.located import Selection


@dataclass(frozen=True)
class Communities:
    people: People
    membership: np.ndarray  # by person: 0 is the largest community
    scores: dict[str, float]
    territories: list[shapely.Geometry]  # of those large enough to show, as are the words
    words: list[list[str]]
    table: list[list[Any]]  # empty unless asked for


def find_communities(store: Store | None, settings: Settings, community: Community) -> Communities:
    """A `store` is needed only for an area's posts."""
    seed, posters = settings.seed, None
    if community.visits:
        people = read_people(community.visits, community.ties)
        presence = Presence.of(people)
    else:
        assert store and community.area
        selection = Selection.of(store, settings.timezone, settings.area_of(community), community)
        posters = Posters.of(selection, community.area)
        people, presence = posters.read(community.distance != "centroid" or community.table)
    truth = read_truth(community.truth, people.names) if community.truth else None
    barriers = None
    if community.regions and community.passages:
        barriers = Barriers.read(community.regions, community.passages, people.projection)
    geometry, method = Geometry.of(community, barriers), Method.of(community)
    membership, scores = detect(people, geometry, method, truth, seed)

    shown = int((np.bincount(membership) >= community.min_size).sum())
    limits = membership, shown, settings.min_accounts
    words: list[list[str]] = [[]] * shown
    if posters:
        posts, person = posters.words(settings.stop_words, seed)
        words = distinctive_words(posts, person, *limits)
    rows = []
    if community.table and truth is not None:
        rows = list(table(people, geometry, method, truth, seed))
    shapes = territories(presence, people.projection, *limits)
    return Communities(people, membership, scores, shapes, words, rows)
