"""One bucket's rising terms, weighed against a watch list."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from operator import add

import numpy as np
import pyarrow as pa

from chatterscope.alarms.snapshots import MIN_POSTS, Snapshot
from chatterscope.embeddings.copies import ORIGINAL
from chatterscope.embeddings.counts import Bucket, Counts, Texts
from chatterscope.embeddings.vectors import unit
from chatterscope.posts.account_counts import AccountCounts
from chatterscope.posts.coded import positions
from chatterscope.posts.matcher import Matcher
from chatterscope.posts.store import account_numbers
from chatterscope.tables.keys import distinct_pairs
from chatterscope.tables.piles import Piles

_FEWEST_ACCOUNTS = 3  # in a bucket, for one of them to be the odd one out


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """Arrays are by rising term, unless they say otherwise. Copied texts count once."""

    terms: list[str]
    every: AccountCounts
    with_watch: AccountCounts  # the posts that hold another watch term too
    before: np.ndarray
    total: int
    total_before: int
    tested: int  # the bucket's terms that are frequent enough to have risen
    watch_posts: int  # of all the bucket's posts
    posts_by_watch_term: np.ndarray  # with the copies
    likeness: np.ndarray  # the cosine to the other watch terms' mean
    cosines: np.ndarray  # (terms, watch terms)
    watched: np.ndarray  # by post: it holds a watch term

    @classmethod
    def gather(
        cls, bucket: Bucket, counts: Counts, snapshot: Snapshot, watch: Matcher
    ) -> "Evidence":
        rising, terms = snapshot.rising, counts.terms.take(snapshot.rising)
        watch_term, word = watch.words_among(snapshot.vocabulary)
        place = positions(terms, snapshot.vocabulary)
        # A watch term is held against the list without itself, or listing measles would hide it.
        own = np.zeros((len(terms), len(watch)), bool)
        row, match = np.nonzero(place[:, None] == word)
        own[row, watch_term[match]] = True

        size = len(terms) + 1  # the last row counts all the posts with a watch term
        piles = Piles(counts.posts[rising].sum() + counts.originals // 2)
        by_watch_term, watched = np.zeros(len(watch), np.int64), []
        for texts in bucket.texts(counts.terms):
            found, holder = watch.holders(texts.words)
            by_watch_term += np.bincount(found, minlength=len(watch))
            hits = np.bincount(holder, minlength=len(texts.key))
            watched.append(hits > 0)
            row, post = holders(texts, rising)
            others = hits[post]
            for listed in np.flatnonzero(own.any(1)):
                mine = slice(*np.searchsorted(row, [listed, listed + 1]))
                others[mine] -= np.bincount(holder[own[listed, found]], minlength=len(hits))[
                    post[mine]
                ]
            on_watch = np.flatnonzero(watched[-1] & (texts.copy == ORIGINAL))
            account = texts.account[np.concatenate([post, on_watch])]
            row = np.concatenate([row, np.full(len(on_watch), len(terms))]).astype(np.int32)
            piles.add(account, account, row, np.concatenate([others > 0, on_watch < 0]))

        every, with_watch = (reduce(add, side) for side in zip(*_counted(piles, size), strict=True))
        if counts.accounts < _FEWEST_ACCOUNTS:
            every, with_watch = (replace(c, busiest=0 * c.busiest) for c in (every, with_watch))
        directions = np.zeros((len(watch), snapshot.vectors.shape[1]), np.float32)
        np.add.at(directions, watch_term, unit(snapshot.vectors[word].astype(np.float32)))
        directions, vectors = unit(directions), unit(snapshot.vectors[place].astype(np.float32))
        return cls(
            terms=terms.to_pylist(),
            every=every[:-1],
            with_watch=with_watch[:-1],
            before=snapshot.posts_before,
            total=counts.originals,
            total_before=int(snapshot.history.sum()),
            tested=int((counts.posts >= MIN_POSTS).sum()),
            watch_posts=int(every.limited()[-1]),
            posts_by_watch_term=by_watch_term,
            likeness=(vectors * unit(~own @ directions)).sum(1),
            cosines=vectors @ directions.T * ~own,
            watched=np.concatenate(watched),
        )


def holders(texts: Texts, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each place in `terms` with each original post that holds that term. -1 is no term."""
    posts = texts.coded
    row = np.full(len(posts.terms) + 1, -1, np.int32)
    row[terms] = np.arange(len(terms))
    places = posts.places_of(terms, len(posts.terms))
    post = posts.post_at(places)
    original = texts.copy[post] == ORIGINAL
    return distinct_pairs(row[posts.tokens[places[original]]], post[original])


def posts_holding(bucket: Bucket, vocabulary: pa.Array, terms: list[str]) -> dict[str, np.ndarray]:
    """For each of some distinct terms, its original posts as places among all the bucket's."""
    numbers, done = positions(terms, vocabulary), 0
    found: list[list[np.ndarray]] = []
    for texts in bucket.texts(vocabulary):
        row, post = holders(texts, numbers)
        edges = np.searchsorted(row, np.arange(1, len(terms)))
        found.append(np.split((post + done).astype(np.int32), edges))
        done += len(texts.key)
    return {term: np.concatenate(parts) for term, *parts in zip(terms, *found, strict=True)}


def _counted(piles: Piles, size: int) -> Iterator[tuple[AccountCounts, AccountCounts]]:
    for account, row, with_watch in piles:
        account = account_numbers(account)
        yield (
            AccountCounts.of(row, account, size),
            AccountCounts.of(row[with_watch], account[with_watch], size),
        )
