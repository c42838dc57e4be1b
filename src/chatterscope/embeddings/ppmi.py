"""Positive pointwise mutual information, and the file that holds it for every bucket."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import add
from pathlib import Path

import numpy as np
from scipy import sparse

from chatterscope.tables.arrays import read_arrays, write_arrays

_POOLED = "pooled"


def ppmi(half: sparse.csr_array) -> sparse.csr_array:
    """`max(0, ln(n(w,c)·N / (n(w)·n(c))))` for the counts `half + halfᵀ`, with row sums as n(w)."""
    counts = half.data.astype(np.float32)
    row = np.repeat(np.arange(half.shape[0], dtype=np.int32), np.diff(half.indptr))
    ones = np.ones(half.shape[0], np.int64)
    sums = half @ ones + ones @ half
    scale = (np.sqrt(sums.sum()) / np.maximum(sums, 1)).astype(np.float32)
    diagonal = np.flatnonzero(row == half.indices)
    counts[diagonal] *= 2
    values = np.log(counts * scale[row] * scale[half.indices]).clip(0)
    values[diagonal] /= 2  # as the transpose adds them again
    upper = sparse.csr_array((values, half.indices.copy(), half.indptr.copy()), shape=half.shape)
    upper.eliminate_zeros()
    return upper + upper.T


def write_matrices(
    folder: Path, names: Sequence[str], half_of: Callable[[str], sparse.csr_array], threads: int = 1
) -> None:
    """Save the PPMI of each named bucket's counts, and of all of them pooled."""

    def weigh(name: str) -> sparse.csr_array:
        _save(folder / f"{name}.arrow", ppmi(half := half_of(name)))
        return half

    def pool_of(some: Sequence[str]) -> sparse.csr_array:
        return reduce(add, map(weigh, some))

    shares = [names[first::threads] for first in range(min(threads, len(names)))]
    with ThreadPoolExecutor(threads) as workers:
        pooled = reduce(add, workers.map(pool_of, shares))
    _save(folder / f"{_POOLED}.arrow", ppmi(pooled))


def read_matrices(folder: Path) -> tuple[list[sparse.csr_array], sparse.csr_array]:
    """Each bucket's PPMI in time order, and the pooled one."""
    buckets = [_load(path) for path in sorted(folder.glob("????-??-??.arrow"))]
    return buckets, _load(folder / f"{_POOLED}.arrow")


def _save(path: Path, matrix: sparse.csr_array) -> None:
    write_arrays(path, data=matrix.data, indices=matrix.indices, indptr=matrix.indptr)


def _load(path: Path) -> sparse.csr_array:
    data, indices, indptr = read_arrays(path).values()
    return sparse.csr_array((data, indices, indptr), shape=(len(indptr) - 1,) * 2)
