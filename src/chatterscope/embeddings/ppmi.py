"""Positive pointwise mutual information, and the file that holds it for every bucket."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from chatterscope.tables.arrays import read_arrays, write_arrays

_POOLED = "pooled"
_POOLED_PAIRS = 10_000_000
_GOLDEN_RATIO = (1 + 5**0.5) / 2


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
    """Save the PPMI of each named bucket's counts, and of their pool, where the solver starts.

    The pool takes buckets from all over the corpus until it is full.
    """

    def weigh(name: str) -> sparse.csr_array:
        _save(folder / f"{name}.arrow", ppmi(half := half_of(name)))
        return half

    scattered = [names[n] for n in np.argsort(np.arange(len(names)) * _GOLDEN_RATIO % 1)]
    pooled = None
    with ThreadPoolExecutor(threads) as workers:
        for first in range(0, len(names), threads):
            for half in workers.map(weigh, scattered[first : first + threads]):
                if pooled is None or pooled.nnz < _POOLED_PAIRS:
                    pooled = half if pooled is None else pooled + half
    _save(folder / f"{_POOLED}.arrow", ppmi(pooled))


class Matrices(Sequence[sparse.csr_array]):
    """The buckets' PPMI. Each is mapped when asked for, so that only one is in memory."""

    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        self._folder, self._names = folder, names

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, bucket: Any) -> Any:
        return _load(self._folder / f"{self._names[bucket]}.arrow")

    def pooled(self) -> sparse.csr_array:
        return _load(self._folder / f"{_POOLED}.arrow")


def _save(path: Path, matrix: sparse.csr_array) -> None:
    write_arrays(path, data=matrix.data, indices=matrix.indices, indptr=matrix.indptr)


def _load(path: Path) -> sparse.csr_array:
    data, indices, indptr = read_arrays(path).values()
    return sparse.csr_array((data, indices, indptr), shape=(len(indptr) - 1,) * 2)
