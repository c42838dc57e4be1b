"""Count the pairs of terms that stand near each other inside a post."""

from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from chatterscope.tables.keys import tally

_TOKENS_AT_A_TIME = 4_000_000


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


def renumbered(pairs: sparse.csr_array, numbers: np.ndarray) -> sparse.csr_array:
    """The pairs among a sorted vocabulary, whose terms have these `numbers` in `pairs`, or -1."""
    present = np.flatnonzero(numbers >= 0).astype(np.int32)
    place = np.full(pairs.shape[0], -1, np.int32)
    place[numbers[present]] = present
    columns = place[pairs.indices]
    kept = np.flatnonzero((columns >= 0) & np.repeat(place >= 0, np.diff(pairs.indptr)))
    rows = np.zeros(len(numbers) + 1, np.int32)
    rows[present + 1] = np.diff(np.searchsorted(kept, pairs.indptr))[numbers[present]]
    parts = pairs.data[kept], columns[kept], np.cumsum(rows, dtype=np.int32)
    return sparse.csr_array(parts, shape=(len(numbers), len(numbers)))
