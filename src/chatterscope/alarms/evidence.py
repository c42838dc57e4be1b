"""One bucket's rising terms, weighed against a watch list."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from chatterscope.alarms.snapshots import MIN_POSTS, Snapshot
from chatterscope.embeddings.counts import Bucket
from chatterscope.embeddings.vectors import unit
from chatterscope.posts.coded import Coded, distinct, positions
from chatterscope.posts.voices import Voices

Entry = tuple[str, ...]  # a watch term's words
_FEWEST_ACCOUNTS = 3  # in a bucket, for one of them to be the odd one out


@dataclass(frozen=True)
class Evidence:
    """Arrays are by rising term, unless they say otherwise."""

    terms: list[str]
    every: Voices
    with_watch: Voices  # the posts that hold another watch term too
    before: np.ndarray
    total: int
    total_before: int
    tested: int  # the bucket's terms that are frequent enough to have risen
    watch_posts: int  # of all the bucket's posts
    entry_posts: np.ndarray  # by entry
    likeness: np.ndarray  # the cosine to the other watch terms' mean
    cosines: np.ndarray  # (terms, entries)
    holders: sparse.csr_array  # (terms, texts)
    watched: np.ndarray  # by text

    @classmethod
    def gather(cls, bucket: Bucket, snapshot: Snapshot, entries: Sequence[Entry]) -> "Evidence":
        posts, rising = bucket.posts, snapshot.rising
        terms = bucket.terms.take(rising).to_pylist()
        by_entry = _entry_holders(posts, entries)
        hits = np.bincount(by_entry.indices, minlength=len(posts))
        watched = (hits > 0) & snapshot.original
        holders = term_holders(posts, rising, snapshot.original)
        term, post = holders.tocoo().coords
        shared = watched[post]

        # A watch term is held against the list without itself, or listing measles would hide it.
        own = np.zeros((len(terms), len(entries)), bool)
        for number, place in enumerate(_places(entries, terms)):
            own[place[place >= 0], number] = True
        for row in np.flatnonzero(own.any(1)):
            span = slice(*holders.indptr[row : row + 2])
            own_hits = np.bincount(by_entry[own[row]].indices, minlength=len(posts))
            shared[span] = hits[post[span]] > own_hits[post[span]]

        account = bucket.accounts
        crowd = len(distinct(account)) >= _FEWEST_ACCOUNTS
        on_watch = Voices.count(np.zeros(watched.sum(), int), account[watched], 1, crowd)
        return cls(
            terms,
            Voices.count(term, account[post], len(terms), crowd),
            Voices.count(term[shared], account[post[shared]], len(terms), crowd),
            snapshot.posts_before,
            int(snapshot.original.sum()),
            int(snapshot.history.sum()),
            int((snapshot.posts >= MIN_POSTS).sum()),
            int(on_watch.limited()[0]),
            np.diff(by_entry.indptr),
            *_cosines(snapshot, terms, entries, own),
            holders,
            watched,
        )


def term_holders(posts: Coded, terms: np.ndarray, among: np.ndarray) -> sparse.csr_array:
    """Shape (terms, posts): 1 where a post that `among` marks holds the term. -1 is no term."""
    row = np.full(len(posts.terms) + 1, -1, np.int32)
    row[terms] = np.arange(len(terms))
    places = np.flatnonzero((row >= 0)[posts.tokens])
    post = posts.post_at(places)
    pairs = distinct((row[posts.tokens[places]].astype(np.int64) << 32 | post)[among[post]])
    starts = np.searchsorted(pairs >> 32, np.arange(len(terms) + 1))
    parts = np.ones(len(pairs), np.int32), pairs & (2**32 - 1), starts
    return sparse.csr_array(parts, shape=(len(terms), len(posts)))


def row_of(holders: sparse.csr_array, row: int) -> np.ndarray:
    return holders.indices[holders.indptr[row] : holders.indptr[row + 1]]


def _places(entries: Sequence[Entry], terms: Sequence[str]) -> list[np.ndarray]:
    found = positions([word for entry in entries for word in entry], terms)
    return np.split(found, np.cumsum([len(entry) for entry in entries])[:-1])


def _entry_holders(posts: Coded, entries: Sequence[Entry]) -> sparse.csr_array:
    """Shape (entries, posts). `entries` are distinct."""
    numbers = _places(entries, posts.terms)
    single = np.array([words[0] if len(words) == 1 else -1 for words in numbers])
    row, post = term_holders(posts, single, np.ones(len(posts), bool)).tocoo().coords
    rows, found = [row], [post]
    for number, words in enumerate(numbers):
        if len(words) > 1 and (words >= 0).all():
            found.append(posts.posts_with(list(words[:, None])))
            rows.append(np.full(len(found[-1]), number))
    row, post = np.concatenate(rows), np.concatenate(found)
    return sparse.csr_array((np.ones(len(row), bool), (row, post)), (len(entries), len(posts)))


def _cosines(
    snapshot: Snapshot, terms: list[str], entries: Sequence[Entry], own: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    def directions(places: np.ndarray) -> np.ndarray:
        return unit(snapshot.vectors[places[places >= 0]].astype(np.float32))

    watch = unit(np.array([directions(p).sum(0) for p in _places(entries, snapshot.vocabulary)]))
    vectors = directions(positions(terms, snapshot.vocabulary))
    return (vectors * unit(~own @ watch)).sum(1), vectors @ watch.T * ~own
