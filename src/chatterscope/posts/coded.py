"""Posts as arrays of term numbers, the form in which every model counts them."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.tables.rows import flags

_FEW_WORDS = 30  # are quicker to search for than all terms are to hash


@dataclass(frozen=True)
class Coded:
    """Post `i` is `terms[tokens[offsets[i]:offsets[i + 1]]]`."""

    terms: pa.Array
    tokens: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, column: pa.Array | pa.ChunkedArray, hashtags: bool = True) -> "Coded":
        """From a `tokens` column. `#flu` counts as `flu`, or is dropped without `hashtags`.

        Terms are sorted, so nothing that follows depends on how the posts were stored.
        """
        chunks = column.chunks if isinstance(column, pa.ChunkedArray) else [column]
        flat = [pc.dictionary_encode(chunk.flatten()) for chunk in chunks]
        spelled = pa.concat_arrays([pa.array([], pa.string()), *(part.dictionary for part in flat)])
        bare = pc.ascii_ltrim(spelled, "#")
        terms = pc.unique(bare).sort()
        numbers = pc.index_in(bare, terms).to_numpy(zero_copy_only=False, writable=True)
        if not hashtags:
            numbers[flags(pc.starts_with(spelled, "#"))] = -1
        starts = np.cumsum([0, *(len(part.dictionary) for part in flat)])
        tokens = [
            numbers[at:][part.indices.to_numpy()] for at, part in zip(starts, flat, strict=False)
        ]
        lengths = [np.diff(chunk.offsets.to_numpy()) for chunk in chunks]
        offsets = np.cumsum(np.concatenate([[0], *lengths]), dtype=np.int64)
        coded = cls(terms, np.concatenate([np.zeros(0, np.int32), *tokens]), offsets)
        return coded if hashtags else coded.keep_tokens(coded.tokens >= 0)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def counts(self) -> np.ndarray:
        return np.bincount(self.tokens, minlength=len(self.terms))

    def post_of_token(self) -> np.ndarray:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def numbers(self, words: Sequence[str] | pa.Array) -> np.ndarray:
        """Each word's term number, or -1."""
        if isinstance(words, pa.Array) or len(words) > _FEW_WORDS:
            return positions(words, self.terms)
        places = [bisect_left(self.terms, word, key=pa.StringScalar.as_py) for word in words]
        found = zip(places, words, strict=True)
        return np.array(
            [at if self.terms[at : at + 1].to_pylist() == [w] else -1 for at, w in found], int
        )

    def keep_tokens(self, keep: np.ndarray) -> "Coded":
        kept_before = np.zeros(len(keep) + 1, np.int32 if len(keep) < 2**31 else np.int64)
        np.cumsum(keep, dtype=kept_before.dtype, out=kept_before[1:])
        offsets = kept_before[self.offsets].astype(np.int64)
        return replace(self, tokens=self.tokens[keep], offsets=offsets)

    def without(self, dropped_terms: np.ndarray) -> "Coded":
        return self.keep_tokens(~dropped_terms[self.tokens])

    def keep_posts(self, keep: np.ndarray) -> "Coded":
        lengths = np.diff(self.offsets)
        offsets = np.concatenate([[0], np.cumsum(lengths[keep])])
        return replace(self, tokens=self.tokens[np.repeat(keep, lengths)], offsets=offsets)

    def text_keys(self) -> np.ndarray:
        """A 64-bit hash of each post's tokens, in their order."""
        random = np.random.default_rng(0)
        lengths = np.diff(self.offsets)
        place = np.arange(len(self.tokens)) - np.repeat(self.offsets[:-1], lengths)
        mixed = random.integers(2**64, size=len(self.terms), dtype=np.uint64)[self.tokens]
        mixed *= (random.integers(2**64, size=lengths.max(initial=0), dtype=np.uint64) | 1)[place]
        sums = np.zeros(len(mixed) + 1, np.uint64)
        np.cumsum(mixed, out=sums[1:])
        return np.diff(sums[self.offsets])

    def first_of_each_text(self) -> np.ndarray:
        """Marks one post for each distinct text, leaving out those without a word."""
        first = np.zeros(len(self), bool)
        keys = self.text_keys()
        order = np.argsort(keys)  # several times quicker than the stable sort of `np.unique`
        first[np.minimum.reduceat(order, run_starts(keys[order]))] = True
        return first & (np.diff(self.offsets) > 0)

    def starts_of(self, phrase: Sequence[np.ndarray]) -> np.ndarray:
        """Where in `tokens` a phrase starts. Each of its words is any of some term numbers."""
        starts = np.flatnonzero(self._is_any_of(phrase[0]))
        starts = starts[starts + len(phrase) <= self.offsets[self.post_at(starts) + 1]]
        for step, word in enumerate(phrase[1:], 1):
            starts = starts[np.isin(self.tokens[starts + step], word)]
        return starts

    def posts_with(self, phrase: Sequence[np.ndarray]) -> np.ndarray:
        return distinct(self.post_at(self.starts_of(phrase)))

    def _is_any_of(self, numbers: np.ndarray) -> np.ndarray:
        if len(numbers) == 1:
            return self.tokens == int(numbers[0])
        wanted = np.zeros(len(self.terms) + 1, bool)  # the last takes -1, an unknown word
        wanted[numbers] = True
        return wanted[self.tokens]

    def post_at(self, places: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.offsets, places, "right") - 1


def positions(words: Sequence[str] | pa.Array, among: Sequence[str] | pa.Array) -> np.ndarray:
    """Each word's place in `among`, or -1."""
    found = pc.index_in(pa.array(words, pa.string()), pa.array(among, pa.string()))
    return found.fill_null(-1).to_numpy()


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts."""
    new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=new[1:])
    return np.flatnonzero(new)


def run_lengths(starts: np.ndarray, total: int) -> np.ndarray:
    lengths = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = total - starts[-1:]
    return lengths


def tally(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, and their counts. May sort `keys` in place."""
    if keys.itemsize > 4 and len(keys) and keys.min() >= 0 and keys.max() < 2**32:
        narrow, counts = tally(keys.astype(np.uint32))  # which sorts twice as fast
        return narrow.astype(keys.dtype), counts
    keys.sort()
    starts = run_starts(keys)
    return keys[starts], run_lengths(starts, len(keys))


def distinct(keys: np.ndarray) -> np.ndarray:
    """The distinct keys in order: on integers, several times faster than `np.unique`."""
    keys = np.sort(keys)
    return keys[run_starts(keys)]
