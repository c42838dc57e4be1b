"""People from an area's posts: tied by mentions, replies, and being in one place at one time.

The posts are streamed, and ties have a budget, so memory follows the people.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.communities.people import MOST_POINTS, People
from chatterscope.communities.portraits import Presence, territory_width
from chatterscope.communities.ties import SharedEvents, scrambled
from chatterscope.errors import UserError
from chatterscope.posts.buckets import DAY
from chatterscope.posts.coded import Coded, positions
from chatterscope.posts.stop_words import content_terms
from chatterscope.posts.store import Posts
from chatterscope.space import hexagons
from chatterscope.space.located import Selection
from chatterscope.space.projection import Projection
from chatterscope.tables.keys import run_lengths, run_starts
from chatterscope.tables.piles import Piles
from chatterscope.tables.rows import flags

MEETING_METRES, MEETING_MINUTES = 100, 30
LARGEST_MEETING = 10  # more is a crowd of strangers
_WORD_POSTS = 500_000
_EXTENT_POINTS = 100_000
_ROW_COST = 3  # pairing a pile takes about three times the memory that `Piles` plans for


@dataclass(frozen=True)
class Posters:
    """The authors of some posts, numbered as they first appear. News accounts are out."""

    selection: Selection
    names: pa.Array
    accounts: pa.Array  # the store's, by person
    posts: np.ndarray  # by person
    handles: pa.Array
    handle_owners: np.ndarray

    @classmethod
    def of(cls, selection: Selection, area_name: str) -> "Posters":
        selection.require_posts(area_name)
        names = handles = pa.array([], pa.string())
        accounts, counts, owners = pa.array([], pa.uint64()), np.zeros(0, int), np.zeros(0, int)
        for posts in _personal(selection):
            account, handle = pa.array(posts["account"]), posts.texts("handle")
            new = _first_appearances(account, accounts)
            accounts = pa.concat_arrays([accounts, account.take(new)])
            names = pa.concat_arrays([names, posts.texts("author").take(new)])
            person = positions(account, accounts)
            counts = np.append(counts, np.zeros(len(new), int))
            counts += np.bincount(person, minlength=len(counts))
            new = _first_appearances(handle, handles)
            handles = pa.concat_arrays([handles, handle.take(new)])
            owners = np.append(owners, person[new])
        if not len(names):
            raise UserError(f"The posts in {area_name} name no authors, which communities need.")
        return cls(selection, names, accounts, counts, handles, owners)

    def __iter__(self) -> Iterator[tuple[Posts, np.ndarray]]:
        """The posts, and whose each one is."""
        for posts in _personal(self.selection):
            yield posts, positions(pa.array(posts["account"]), self.accounts)

    def read(self, as_sets: bool) -> tuple[People, Presence]:
        """Each person is their centroid or, `as_sets`, points spread evenly over their posts."""
        assert self.selection.outline
        projection, size = Projection(self.selection.outline.box), len(self.names)
        points = _Sets(self.posts) if as_sets else _Centroids(self.posts)
        presence = Presence(self._territory_width(projection))
        met, meetings = SharedEvents(size), Piles(self.posts.sum() * _ROW_COST)
        for posts, person in self:
            x, y = projection.metres(posts["lon"], posts["lat"])
            points.add(person, x, y)
            presence.add(person, x, y)
            met.add_pairs(*self._mentions(posts, person))
            timed = posts["time"] % DAY >= 60  # a date without a clock tells of no meeting
            meeting = _meetings(x[timed], y[timed], posts["time"][timed])
            meetings.add(meeting, meeting, person[timed])
        for meeting, person in meetings:
            met.add(person, np.unique(meeting, return_inverse=True)[1], LARGEST_MEETING)
        ties, names = met.ties(), self.names.to_pylist()
        return People(names, *points.result(), ties, projection, met.sampled), presence

    def words(self, stop_words: Sequence[str] | None, seed: int) -> tuple[Coded, np.ndarray]:
        """A sample of the posts without their stop words, and whose each one is."""
        parts, people = [], [np.zeros(0, np.int32)]
        for posts, person in self:
            drawn = self._drawn(posts, _WORD_POSTS, seed)
            if drawn.any():
                parts.append(content_terms(posts.keep(drawn).words(), stop_words))
                people.append(person[drawn])
        return Coded.joined(parts), np.concatenate(people)

    def _drawn(self, posts: Posts, wanted: int, seed: int = 0) -> np.ndarray:
        """About `wanted` of all the posts, by key."""
        return scrambled(posts["key"] ^ np.uint64(seed)) / 2**64 <= wanted / self.posts.sum()

    def _territory_width(self, projection: Projection) -> float:
        sample = (p.keep(self._drawn(p, _EXTENT_POINTS)) for p in _personal(self.selection))
        points = [np.column_stack(projection.metres(p["lon"], p["lat"])) for p in sample]
        return territory_width(np.concatenate(points))

    def _mentions(self, posts: Posts, person: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        ties = posts.texts("ties")
        named = ties.flatten()
        # A mention gives an account's id or only its handle.
        by_handle = np.append(self.handle_owners, -1)[positions(named, self.handles)]
        other = np.where((by_id := positions(named, self.names)) >= 0, by_id, by_handle)
        speaker = np.repeat(person, pc.list_value_length(ties).fill_null(0).to_numpy())
        return speaker[other >= 0], other[other >= 0]


class _Centroids:
    def __init__(self, posts: np.ndarray) -> None:
        self._posts, self._sums = posts, np.zeros((len(posts), 2))

    def add(self, person: np.ndarray, x: np.ndarray, y: np.ndarray) -> None:
        self._sums += np.column_stack([np.bincount(person, v, len(self._posts)) for v in (x, y)])

    def result(self) -> tuple[np.ndarray, np.ndarray]:
        return self._sums / self._posts[:, None], np.arange(len(self._posts) + 1)


class _Sets:
    """Each person's posts are cut into at most `MOST_POINTS` runs, and the first of each kept."""

    def __init__(self, posts: np.ndarray) -> None:
        self._posts, self._seen = posts, np.zeros_like(posts)
        self._sizes = posts.clip(max=MOST_POINTS)
        self._offsets = np.append(0, np.cumsum(self._sizes))
        self._points = np.empty((self._offsets[-1], 2))

    def add(self, person: np.ndarray, x: np.ndarray, y: np.ndarray) -> None:
        order = np.argsort(person, kind="stable")
        person = person[order]
        starts = run_starts(person)
        counts = run_lengths(starts, len(person))
        rank = self._seen[person] + np.arange(len(person)) - np.repeat(starts, counts)
        self._seen[person[starts]] += counts
        run, past_start = np.divmod(rank * self._sizes[person], self._posts[person])
        first = past_start < self._sizes[person]
        self._points[(self._offsets[person] + run)[first]] = np.column_stack([x, y])[order[first]]

    def result(self) -> tuple[np.ndarray, np.ndarray]:
        return self._points, self._offsets


def _personal(selection: Selection) -> Iterator[Posts]:
    for posts in selection:
        # A post without an author has its own key for an account.
        if len(posts := posts.keep((posts["account"] != posts["key"]) & ~posts["news"])):
            yield posts


def _first_appearances(values: pa.Array, known: pa.Array) -> np.ndarray:
    """Where each value that is not `known` first stands, in order."""
    unknown = np.flatnonzero(flags(pc.and_not(values.is_valid(), pc.is_in(values, known))))
    numbers = pc.dictionary_encode(values.take(unknown)).indices.to_numpy()
    return unknown[run_starts(np.maximum.accumulate(numbers))]


def _meetings(x: np.ndarray, y: np.ndarray, time: np.ndarray) -> np.ndarray:
    """A number for each spot and half hour."""
    spots = scrambled(hexagons.locate(x, y, MEETING_METRES))
    return spots + (time // (60 * MEETING_MINUTES)).astype(np.uint64)
