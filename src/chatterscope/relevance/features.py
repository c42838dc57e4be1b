"""Texts as sparse rows, built on demand from their term numbers."""

from copy import copy
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer
from sklearn.preprocessing import normalize

from chatterscope.posts.coded import Coded

_HASH_BITS = 18


class Features:
    def __init__(self, posts: Coded, is_stop: np.ndarray) -> None:
        self.is_stop = is_stop
        self._hold(posts)

    def for_posts(self, posts: Coded) -> "Features":
        """Other posts in the same columns, with the same weights."""
        _ = self._rarity, self._letters
        other = copy(self)
        other._hold(posts.among(self.posts.terms))
        return other

    def _hold(self, posts: Coded) -> None:
        self.posts = posts
        size = len(posts), len(posts.terms)
        ones = np.ones(len(posts.tokens), np.float32)
        # In the posts' word order, with repeats: slicing rows then gives back token sequences.
        self._sequences = sparse.csr_array((ones, posts.tokens, posts.offsets), shape=size)

    def words(self, rows: np.ndarray, stop_words: bool = False) -> sparse.csr_array:
        """1 for each word that a text holds."""
        held = self._sequences[rows]
        held.sum_duplicates()
        held.data[:] = stop_words | ~self.is_stop[held.indices]
        held.eliminate_zeros()
        return _narrow(held)

    def weighted(self, rows: np.ndarray) -> sparse.csr_array:
        """Words by their rarity, each row at length 1."""
        return _narrow(normalize(self.words(rows).multiply(self._rarity).tocsr()))

    def rich(self, rows: np.ndarray) -> sparse.csr_array:
        """Words, pairs of words, and the letters inside words, which see into #hashtags."""
        words = normalize(self.words(rows, stop_words=True).multiply(self._rarity).tocsr())
        sequences = self._sequences[rows]
        tokens = sequences.indices.astype(np.uint64)
        pair = (np.roll(tokens, 1) * np.uint64(1_000_003) + tokens) * np.uint64(0x9E3779B97F4A7C15)
        inside = np.ones(len(tokens) + 1, np.float32)
        inside[sequences.indptr] = 0  # a text's first word follows nothing
        columns = (pair >> np.uint64(64 - _HASH_BITS)).astype(np.int32)
        pairs = sparse.csr_array(
            (inside[:-1], columns, sequences.indptr), shape=(len(rows), 2**_HASH_BITS)
        )
        pairs.sum_duplicates()
        blocks = [words, normalize(pairs) / 2, normalize(words @ self._letters)]
        return _narrow(sparse.hstack(blocks, format="csr"))

    @cached_property
    def _rarity(self) -> np.ndarray:
        # Milder than idf: an event's own name is among its commonest words, and its best clue.
        return np.sqrt(
            1 + np.log((1 + len(self.posts)) / (1 + self.posts.counts())).clip(0)
        ).astype(np.float32)

    @cached_property
    def _letters(self) -> sparse.csr_array:
        hasher = HashingVectorizer(
            analyzer="char_wb",
            ngram_range=(4, 5),
            n_features=2**_HASH_BITS,
            alternate_sign=False,
            dtype=np.float32,
        )
        return sparse.csr_array(hasher.transform(self.posts.terms.to_pylist()))


def _narrow(matrix: sparse.csr_array) -> sparse.csr_array:
    """scikit-learn's linear models take only 32-bit indices."""
    parts = matrix.data, matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return sparse.csr_array(parts, shape=matrix.shape)
