"""Count the pairs of terms that stand near each other inside a post."""

import json
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from scipy import sparse

from chatterscope.posts.coded import Coded, tally
from chatterscope.posts.stopwords import is_stop_word
from chatterscope.posts.voices import Voices
from chatterscope.tables.arrays import read_arrays, write_arrays

_TOKENS_AT_A_TIME = 4_000_000
_PLAIN = ("rows", "accounts", "is_stop", "uses")
_SPARSE = ("data", "indices", "indptr")


def count_pairs(
    tokens: np.ndarray, offsets: np.ndarray, size: int, window: int
) -> sparse.csr_array:
    """The upper triangle `H` of the counts, which are `H + Hᵀ`. Shape: (size, size).

    A token numbered `size` or more keeps its place in the window but joins no pair.
    """
    bits = int(size).bit_length()
    key_type: Any = np.uint32 if bits <= 16 else np.uint64
    total = sparse.csr_array((size, size), dtype=np.int32)
    edges = np.unique(
        [*np.searchsorted(offsets, range(0, offsets[-1], _TOKENS_AT_A_TIME)), len(offsets) - 1]
    )
    for first, last in pairwise(edges):
        part = np.minimum(tokens[offsets[first] : offsets[last]], size).astype(key_type)
        post = np.repeat(
            np.arange(last - first, dtype=np.int32), np.diff(offsets[first : last + 1])
        )
        keys = []
        for step in range(1, window + 1):
            left, right = part[:-step], part[step:]
            high = np.maximum(left, right)
            paired = (post[:-step] == post[step:]) & (high < size)
            keys.append((np.minimum(left, right) << bits | high)[paired])
        pairs, counts = tally(np.concatenate(keys))
        rows = np.searchsorted(pairs, np.arange(size + 1, dtype=key_type) << bits).astype(np.int32)
        columns = (pairs & (2**bits - 1)).astype(np.int32)
        found = sparse.csr_array((counts.astype(np.int32), columns, rows), shape=total.shape)
        total = total + found if total.nnz else found
    return total


@dataclass(frozen=True)
class Bucket:
    """One bucket's distinct texts and their pairs, in the bucket's own sorted vocabulary."""

    posts: Coded
    rows: np.ndarray  # each text's place among all the bucket's posts
    accounts: np.ndarray
    is_stop: np.ndarray  # by term
    uses: np.ndarray  # by term
    pairs: sparse.csr_array
    origin: dict[str, Any] = field(default_factory=dict)  # its posts' `start`, `end` and `area`

    @classmethod
    def count(
        cls, posts: Coded, accounts: np.ndarray, window: int, stop_words: list[str] | None = None
    ) -> "Bucket":
        """Identical texts count once, so that copying a text gives it no more say."""
        first = posts.first_of_each_text()
        posts = posts.keep_posts(first)
        uses = posts.counts()
        is_stop = is_stop_word(posts.terms, uses, stop_words)
        content = posts.without(is_stop)
        pairs = count_pairs(content.tokens, content.offsets, len(posts.terms), window)
        return cls(posts, np.flatnonzero(first), accounts[first], is_stop, uses, pairs)

    @property
    def terms(self) -> pa.Array:
        return self.posts.terms

    def content(self) -> Coded:
        return self.posts.without(self.is_stop)

    def is_shared(self, min_accounts: int) -> np.ndarray:
        """By term: enough accounts use it, and none of them most of the time.

        Any other term may be one person's name or habit.
        """
        speaker = np.repeat(self.accounts, np.diff(self.posts.offsets))
        voices = Voices.count(self.posts.tokens, speaker, len(self.terms))
        return (voices.accounts >= min_accounts) & (2 * voices.busiest <= voices.posts)

    def rows_by_different_accounts(self, texts: np.ndarray, count: int) -> list[int]:
        """The `rows` of the first few of these texts, one for each account."""
        firsts = np.sort(np.unique(self.accounts[texts], return_index=True)[1])
        return self.rows[texts[firsts[:count]]].tolist()

    def pairs_among(self, vocabulary: pa.Array) -> sparse.csr_array:
        """`pairs` renumbered for a sorted vocabulary, so that rows and columns stay in order."""
        numbers = self.posts.numbers(vocabulary)
        present = np.flatnonzero(numbers >= 0).astype(np.int32)
        kept = self.pairs[numbers[present]][:, numbers[present]]
        rows = np.zeros(len(vocabulary) + 1, np.int32)
        rows[present + 1] = np.diff(kept.indptr)
        parts = kept.data, present[kept.indices], np.cumsum(rows, dtype=np.int32)
        return sparse.csr_array(parts, shape=(len(vocabulary), len(vocabulary)))

    def save(self, path: Path) -> None:
        own = {name: getattr(self, name) for name in _PLAIN}
        pairs = {name: getattr(self.pairs, name) for name in _SPARSE}
        write_arrays(
            path, **vars(self.posts), **own, **pairs, origin=pa.array([json.dumps(self.origin)])
        )

    @classmethod
    def load(cls, path: Path) -> "Bucket":
        arrays = read_arrays(path)
        posts = Coded(arrays["terms"], arrays["tokens"], arrays["offsets"])
        size = len(posts.terms)
        pairs = sparse.csr_array(tuple(arrays[name] for name in _SPARSE), shape=(size, size))
        origin = json.loads(arrays["origin"][0].as_py())
        return cls(posts, pairs=pairs, origin=origin, **{name: arrays[name] for name in _PLAIN})
