"""People from an area's posts: tied by mentions, replies, and being in one place at one time."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from chatterscope.communities.people import People, pair_counts, shared_events
from chatterscope.errors import UserError
from chatterscope.posts.coded import Coded, positions
from chatterscope.posts.store import Day, pick_posts
from chatterscope.space import hexagons
from chatterscope.space.located import Area, points, read_area, scan_area
from chatterscope.tables.rows import flags

MEETING_METRES, MEETING_MINUTES = 100, 30
LARGEST_MEETING = 10  # more is a crowd of strangers
_WORD_POSTS = 500_000
_COLUMNS = ["author", "handle", "news", "time", "ties", "lon", "lat"]


def read_posters(
    paths: Sequence[Path], area: Area, start: Day, end: Day, seed: int
) -> tuple[People, Coded, np.ndarray]:
    """The people, a sample of their posts, and whose each of those is. News accounts are out."""
    posts = read_area(paths, _COLUMNS, area, start, end)
    personal = flags(posts["author"].is_valid()) & ~flags(posts["news"])
    if not personal.any():
        raise UserError(f"The posts in {area['name']} name no authors, which communities need.")
    posts = posts.filter(personal)
    authors = pc.dictionary_encode(posts["author"].combine_chunks())
    names, person = authors.dictionary, authors.indices.to_numpy()

    ties = posts["ties"].combine_chunks()
    # A mention gives an account's id or only its handle.
    by_handle = np.append(person, -1)[positions(ties.flatten(), posts["handle"].combine_chunks())]
    other = np.where((by_id := positions(ties.flatten(), names)) >= 0, by_id, by_handle)
    speaker = person[pc.list_parent_indices(ties).to_numpy()]
    spoken = pair_counts(speaker[other >= 0], other[other >= 0], len(names))
    people = People.of(names.to_pylist(), person, *points(posts), spoken)
    people = replace(people, ties=spoken + _meetings(people, posts, person))

    sample = np.sort(np.random.default_rng(seed).permutation(len(posts))[:_WORD_POSTS])
    scanned = scan_area(paths, ["tokens"], area, start, end)
    tokens = pick_posts(scanned, ["tokens"], np.flatnonzero(personal)[sample])["tokens"]
    return people, Coded.of(tokens), person[sample]


def _meetings(people: People, posts: pa.Table, person: np.ndarray) -> sparse.csr_array:
    spots = hexagons.locate(*people.projection.metres(*points(posts)), MEETING_METRES)
    moments = posts["time"].to_numpy().astype("datetime64[m]").astype(np.int64)
    timed = moments % (24 * 60) > 0  # a date without a clock tells of no meeting
    spot = pc.dictionary_encode(pa.array(spots)).indices.to_numpy().astype(np.int64)
    event = pc.dictionary_encode(pa.array(spot << 32 | moments // MEETING_MINUTES)).indices
    return shared_events(person[timed], event.to_numpy()[timed], len(people), LARGEST_MEETING)
