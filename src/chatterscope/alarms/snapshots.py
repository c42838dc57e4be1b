"""What each bucket looks like against its past, whatever the watch list."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from chatterscope.alarms.online import DIMENSIONS, advance
from chatterscope.embeddings.copies import ORIGINAL
from chatterscope.embeddings.counts import Bucket, Counts
from chatterscope.embeddings.pairs import count_pairs, renumbered
from chatterscope.embeddings.ppmi import ppmi
from chatterscope.posts.coded import positions
from chatterscope.stats import log_binomial_tail
from chatterscope.tables.arrays import read_arrays, write_arrays

MIN_POSTS = 3
_ENTRY_POSTS = 5
_MOST_TERMS = 20_000
_ALWAYS_RISING = 1000
_FADING = 0.9
_RARE_POSTS = 1000


@dataclass(frozen=True)
class Past:
    """As much of an earlier bucket as a later one is held against."""

    terms: pa.Array
    posts: np.ndarray
    originals: int

    @classmethod
    def of(cls, counts: Counts) -> "Past":
        return cls(counts.terms, counts.posts, counts.originals)


@dataclass(frozen=True)
class Snapshot:
    rising: np.ndarray  # the bucket's terms that are worth scoring
    posts_before: np.ndarray  # by rising term
    history: np.ndarray  # the original texts of each earlier bucket that it is held against
    vocabulary: pa.Array  # the terms that have a vector, this bucket's or not
    standing: np.ndarray  # by vocabulary: recent use, which earns a term its place
    vectors: np.ndarray  # by vocabulary

    @classmethod
    def take(
        cls,
        bucket: Bucket,
        counts: Counts,
        past: Sequence[Past],
        last: "Snapshot | None",
        window: int,
        seed: int,
    ) -> "Snapshot":
        before = _posts_before(counts.terms, past)
        history = np.array([earlier.originals for earlier in past], np.int64)
        rising = _rising(counts.posts * ~counts.is_stop, before, counts.originals, history.sum())
        vocabulary, standing, carried = _vocabulary(counts, before, rising, last)
        vectors = np.zeros((len(vocabulary), DIMENSIONS), np.float32)
        if last:
            vectors[carried >= 0] = last.vectors[carried[carried >= 0]]
        if len(vocabulary):
            pairs = counts.pairs
            if counts.is_sampled:
                pairs = pairs + _unsampled_pairs(bucket, counts, rising, window)
            pairs = renumbered(pairs, positions(vocabulary, counts.terms))
            vectors = advance(ppmi(pairs), vectors, seed)
        return cls(
            rising, before[rising], history, vocabulary, standing, vectors.astype(np.float16)
        )

    def save(self, path: Path) -> None:
        write_arrays(path, **vars(self))

    @classmethod
    def load(cls, path: Path) -> "Snapshot":
        return cls(**read_arrays(path))


def burst(posts: np.ndarray, before: np.ndarray, total: int, total_before: int) -> np.ndarray:
    """`−log10 P[Binomial(c + b, N / (N + n)) ≥ c]`, for c of N posts now and b of n before."""
    return -log_binomial_tail(posts, posts + before, total / (total + total_before)) / np.log(10)


def _posts_before(terms: pa.Array, past: Sequence[Past]) -> np.ndarray:
    if not past:
        return np.zeros(len(terms), np.int64)
    earlier = pa.chunked_array([bucket.terms for bucket in past])
    place = pc.index_in(earlier, terms).fill_null(len(terms)).to_numpy()
    posts = np.concatenate([bucket.posts for bucket in past])
    return np.bincount(place, posts, len(terms) + 1)[:-1].astype(np.int64)


def _rising(posts: np.ndarray, before: np.ndarray, total: int, total_before: int) -> np.ndarray:
    """The strongest bursts, and every other clear one that at least doubles a term's share."""
    terms = np.flatnonzero((posts >= MIN_POSTS) & (posts * total_before > before * total))
    if not len(terms):
        return terms
    strength = burst(posts[terms], before[terms], total, total_before)
    keep = (strength >= 2) & (posts[terms] * total_before > 2 * before[terms] * total)
    keep[np.argsort(-strength, kind="stable")[:_ALWAYS_RISING]] = True
    return terms[keep]


def _vocabulary(
    counts: Counts, before: np.ndarray, rising: np.ndarray, last: Snapshot | None
) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The last bucket's terms and those that have now earned a place, sorted.

    With their standings, and their places in the last vocabulary or -1.
    """
    enters = (counts.posts + before >= _ENTRY_POSTS) & ~counts.is_stop
    enters[rising] = True
    known = last.vocabulary if last else counts.terms[:0]
    enters &= positions(counts.terms, known) < 0
    terms = pa.concat_arrays([known, counts.terms.filter(enters)])
    order = pc.sort_indices(terms).to_numpy().astype(np.int64)
    terms, carried = terms.take(order), np.where(order < len(known), order, -1)
    here = positions(terms, counts.terms)
    standing = np.append(counts.posts, 0)[here].astype(float)
    if last:
        standing += _FADING * np.append(last.standing, 0)[carried]
    if len(terms) <= _MOST_TERMS:
        return terms, standing, carried
    keep = np.isin(here, rising)
    keep[np.argsort(-standing, kind="stable")[:_MOST_TERMS]] = True
    return terms.filter(keep), standing[keep], carried[keep]


def _unsampled_pairs(
    bucket: Bucket, counts: Counts, rising: np.ndarray, window: int
) -> sparse.csr_array:
    """The pairs of rare rising terms' other posts, as a sample leaves too few for a vector."""
    is_rare = np.zeros(len(counts.terms), bool)
    is_rare[rising] = counts.posts[rising] <= _RARE_POSTS
    total = sparse.csr_array(counts.pairs.shape, dtype=np.int32)
    for texts in bucket.texts(counts.terms):
        wanted = np.zeros(len(texts.key), bool)
        wanted[texts.coded.post_at(np.flatnonzero(is_rare[texts.coded.tokens]))] = True
        wanted &= ~texts.paired & (texts.copy == ORIGINAL)
        posts = texts.coded.keep_posts(wanted).without(counts.is_stop)
        total = total + count_pairs(posts.tokens, posts.offsets, len(counts.terms), window)
    return total
