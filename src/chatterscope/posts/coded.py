"""Posts as arrays of term numbers, the form in which every model counts them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.posts.sequences import Sequences
from chatterscope.tables.keys import distinct

_FEW_WORDS = 30  # are quicker to search for than all terms are to hash
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Coded(Sequences):
    """The tokens number `terms`, which are sorted: nothing depends on how posts were stored."""

    terms: pa.Array

    @classmethod
    def joined(cls, parts: Sequence["Coded"]) -> "Coded":
        if len(parts) == 1:
            return parts[0]
        vocabularies = {id(part.terms): part.terms for part in parts}
        if len(vocabularies) == 1:
            terms = parts[0].terms
        else:
            terms = pc.unique(pa.concat_arrays([pa.array([], pa.string()), *vocabularies.values()]))
            terms = terms.sort()
        tokens = [np.zeros(0, np.int32), *(part.among(terms).tokens for part in parts)]
        lengths = np.concatenate([[0], *(part.lengths for part in parts)])
        return cls(np.concatenate(tokens), np.cumsum(lengths), terms)

    def among(self, terms: pa.Array) -> "Coded":
        """The same posts in another sorted vocabulary, less the words that it lacks."""
        if terms is self.terms:
            return self
        numbers = positions(self.terms, terms)
        moved = Coded(numbers[self.tokens], self.offsets, terms)
        return moved.keep_tokens(moved.tokens >= 0) if (numbers < 0).any() else moved

    def counts(self) -> np.ndarray:
        return np.bincount(self.tokens, minlength=len(self.terms))

    def numbers(self, words: Sequence[str] | pa.Array) -> np.ndarray:
        """Each word's term number, or -1."""
        if isinstance(words, pa.Array) or len(words) > _FEW_WORDS:
            return positions(words, self.terms)
        places = [bisect_left(self.terms, word, key=pa.StringScalar.as_py) for word in words]
        found = zip(places, words, strict=True)
        return np.array(
            [at if self.terms[at : at + 1].to_pylist() == [w] else -1 for at, w in found], int
        )

    def without(self, dropped_terms: np.ndarray) -> "Coded":
        return self.keep_tokens(~dropped_terms[self.tokens])

    def token_hashes(self) -> np.ndarray:
        mixed = (np.arange(1, len(self.terms) + 1, dtype=np.uint64)) * _GOLDEN
        return ((mixed ^ mixed >> np.uint64(29)) * _GOLDEN ^ mixed >> np.uint64(17))[self.tokens]

    def text_keys(self) -> np.ndarray:
        """A 64-bit hash of each post's tokens, in their order."""
        mixed = self.token_hashes()
        # Each token is mixed with the one before it in its post, so that order counts.
        before = np.zeros(len(mixed) + 1, np.uint64)
        np.right_shift(mixed, np.uint64(3), out=before[1:])
        before[self.offsets] = 0
        before |= np.uint64(1)
        mixed *= before[:-1]
        before[0] = 0
        np.cumsum(mixed, out=before[1:])
        return np.diff(before[self.offsets])

    def starts_of(self, phrase: Sequence[np.ndarray]) -> np.ndarray:
        """Where in `tokens` a phrase starts. Each of its words is any of some term numbers."""
        starts = self.places_of(phrase[0], len(self.terms))
        starts = starts[starts + len(phrase) <= self.offsets[self.post_at(starts) + 1]]
        for step, word in enumerate(phrase[1:], 1):
            starts = starts[np.isin(self.tokens[starts + step], word)]
        return starts

    def posts_with(self, phrase: Sequence[np.ndarray]) -> np.ndarray:
        return distinct(self.post_at(self.starts_of(phrase)))


def positions(words: Sequence[str] | pa.Array, among: Sequence[str] | pa.Array) -> np.ndarray:
    """Each word's place in `among`, or -1."""
    words, among = (
        some if isinstance(some, pa.Array) else pa.array(some, pa.string())
        for some in (words, among)
    )
    return pc.index_in(words, among).fill_null(-1).to_numpy()
