"""What each bucket looks like against its past, whatever the watch list."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.embeddings.counts import Bucket
from chatterscope.posts.coded import Coded, distinct, positions
from chatterscope.stats import log_binomial_tail
from chatterscope.tables.arrays import read_arrays, write_arrays

MIN_POSTS = 3
COPIED_WORDS = 8
_ENTRY_POSTS = 5
_MOST_TERMS = 20_000
_ALWAYS_RISING = 1000
_FADING = 0.9


@dataclass(frozen=True)
class Snapshot:
    original: np.ndarray  # by the bucket's texts: not a copy of an earlier one
    terms: pa.Array  # the bucket's
    posts: np.ndarray  # by term: the original texts that hold it
    rising: np.ndarray  # the terms that are worth scoring
    posts_before: np.ndarray  # by rising term
    history: np.ndarray  # the original texts of each earlier bucket that it is held against
    vocabulary: pa.Array  # the terms that have a vector, this bucket's or not
    standing: np.ndarray  # by vocabulary: recent use, which earns a term its place
    vectors: np.ndarray  # by vocabulary

    @classmethod
    def take(cls, bucket: Bucket, past: Sequence["Snapshot"], seed: int = 0) -> "Snapshot":
        # Only here, so that reading snapshots needs no compiler.
        from chatterscope.alarms.online import DIMENSIONS, advance
        from chatterscope.embeddings.ppmi import ppmi

        original = ~repeats_a_passage(bucket.posts, COPIED_WORDS)
        posts = _posts_by_term(bucket.posts.keep_posts(original))
        before = np.zeros(len(posts), np.int64)
        for earlier in past:
            before += np.append(earlier.posts, 0)[positions(bucket.terms, earlier.terms)]
        history = np.array([earlier.original.sum() for earlier in past], np.int64)
        rising = _rising(posts * ~bucket.is_stop, before, original.sum(), history.sum())

        last = past[-1] if past else None
        vocabulary, standing = _vocabulary(bucket, posts, before, rising, last)
        vectors = np.zeros((len(vocabulary), DIMENSIONS), np.float32)
        if last:
            place = positions(vocabulary, last.vocabulary)
            vectors[place >= 0] = last.vectors[place[place >= 0]]
        if len(vocabulary):
            vectors = advance(ppmi(bucket.pairs_among(vocabulary)), vectors, seed)
        own = original, bucket.terms, posts, rising, before[rising], history
        return cls(*own, vocabulary, standing, vectors.astype(np.float16))

    def save(self, path: Path) -> None:
        write_arrays(path, **vars(self))

    @classmethod
    def load(cls, path: Path) -> "Snapshot":
        return cls(**read_arrays(path))


def burst(posts: np.ndarray, before: np.ndarray, total: int, total_before: int) -> np.ndarray:
    """`−log10 P[Binomial(c + b, N / (N + n)) ≥ c]`, for c of N posts now and b of n before."""
    return -log_binomial_tail(posts, posts + before, total / (total + total_before)) / np.log(10)


def repeats_a_passage(posts: Coded, length: int) -> np.ndarray:
    """Marks the posts that share `length` words in a row with an earlier one."""
    post = posts.post_of_token()
    starts = np.flatnonzero(post[length - 1 :] == post[: max(len(post) - length + 1, 0)])
    keys = np.zeros(len(starts), np.uint64)
    for step in range(length):
        keys += posts.tokens[step:][starts].astype(np.uint64)
        keys *= np.uint64(0x9E3779B97F4A7C15)
    # The post's number takes the low bits, so that one sort puts a passage's first use first.
    bits = len(posts).bit_length()
    keys = distinct(keys >> bits << bits | post[starts].astype(np.uint64))
    repeats = np.zeros(len(posts), bool)
    repeats[keys[1:][keys[1:] >> bits == keys[:-1] >> bits] & (2**bits - 1)] = True
    return repeats


def _posts_by_term(posts: Coded) -> np.ndarray:
    held = distinct(posts.post_of_token().astype(np.int64) << 32 | posts.tokens)
    return np.bincount(held & (2**32 - 1), minlength=len(posts.terms)).astype(np.int32)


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
    bucket: Bucket, posts: np.ndarray, before: np.ndarray, rising: np.ndarray, last: Snapshot | None
) -> tuple[pa.Array, np.ndarray]:
    """The last bucket's terms and those that have now earned a place, sorted, with standings."""
    enters = (posts + before >= _ENTRY_POSTS) & ~bucket.is_stop
    enters[rising] = True
    carried = [last.vocabulary] if last else []
    terms = pc.unique(pa.concat_arrays([bucket.terms.filter(enters), *carried])).sort()
    here = positions(terms, bucket.terms)
    standing = np.append(posts, 0)[here].astype(float)
    if last:
        standing += _FADING * np.append(last.standing, 0)[positions(terms, last.vocabulary)]
    keep = np.isin(here, rising)
    keep[np.argsort(-standing, kind="stable")[:_MOST_TERMS]] = True
    return terms.filter(keep), standing[keep]
