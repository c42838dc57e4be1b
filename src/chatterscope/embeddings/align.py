"""Factorise every bucket's PPMI at once, so that all vectors share one space (Yao et al. 2018).

The objective, over word vectors U and context vectors W:

    ½Σ‖Y_t − U_t W_tᵀ‖² + γ/2 Σ‖U_t − W_t‖² + λ/2 Σ(‖U_t‖² + ‖W_t‖²)
        + τ/2 Σ(‖U_t − U_{t−1}‖² + ‖W_t − W_{t−1}‖²)
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from chatterscope.embeddings.product import multiply
from chatterscope.errors import UserError
from chatterscope.settings import Embeddings

MAX_VALUES = 2_000_000_000
_BLOCK_ROWS = 1024  # fixed, so that the result does not depend on the number of threads
_POWER_STEPS = 4


def align(
    matrices: Sequence[sparse.csr_array],
    pooled: sparse.csr_array,
    settings: Embeddings,
    seed: int = 0,
    threads: int = 1,
) -> tuple[np.ndarray, list[float]]:
    """Vectors of shape (buckets, terms, dimensions), and the objective after each sweep."""
    dimensions = settings.dimensions
    if len(matrices) * pooled.shape[0] * dimensions > MAX_VALUES:
        raise UserError(
            f"{len(matrices):,} buckets of {pooled.shape[0]:,} terms by {dimensions} dimensions "
            f"pass the limit of {MAX_VALUES:,} values. Choose a longer `bucket`, a shorter "
            "`corpus` or a smaller `embeddings.vocabulary`."
        )
    # One start for all buckets: separate starts would add drift that is not in the data.
    solver = Alignment(matrices, decompose(pooled, dimensions, seed, threads), settings, threads)
    objectives = [solver.sweep() for _ in range(settings.sweeps)]
    return solver.words, objectives


class Alignment:
    """The solver's state. `words` and `contexts` have shape (buckets, terms, dimensions)."""

    def __init__(
        self,
        matrices: Sequence[sparse.csr_array],
        start: np.ndarray,
        weights: Embeddings,
        threads: int = 1,
    ) -> None:
        self.matrices, self.weights = matrices, weights
        self.words = np.repeat(start[None].astype(np.float32), len(matrices), axis=0)
        self.contexts = self.words.copy()
        self._pool = ThreadPoolExecutor(threads)
        self._energy = [_square(matrix.data) for matrix in matrices]
        self._overlap = [0.0] * len(matrices)

    def sweep(self) -> float:
        """Update every block once, and return the objective."""
        for bucket, matrix in enumerate(self.matrices):
            self.update(bucket, matrix, self.words, self.contexts)
            self.update(bucket, matrix, self.contexts, self.words)
        return self._objective()

    def update(
        self, bucket: int, matrix: sparse.csr_array, own: np.ndarray, other: np.ndarray
    ) -> None:
        """Set `own[bucket]` to its exact minimum: `U (WᵀW + (γ + λ + nτ) I) = Y W + γ W + τ ΣU`."""
        weights, fixed = self.weights, other[bucket]
        beside = [near for near in (bucket - 1, bucket + 1) if 0 <= near < len(own)]
        pull = weights.symmetry + weights.ridge + len(beside) * weights.smoothing
        inverse = regularised_inverse(fixed.T @ fixed, pull)

        def solve(rows: slice) -> float:
            product = multiply(matrix, fixed, rows)
            target = product + np.float32(weights.symmetry) * fixed[rows]
            for near in beside:
                target += np.float32(weights.smoothing) * own[near, rows]
            np.matmul(target, inverse, out=own[bucket, rows])
            return float(np.vdot(product, own[bucket, rows]))

        self._overlap[bucket] = sum(_by_block(self._pool, solve, len(fixed)))

    def _objective(self) -> float:
        """Uses the products of the last sweep, as ‖Y − UWᵀ‖² = ‖Y‖² − 2⟨YU, W⟩ + ⟨UᵀU, WᵀW⟩."""

        def share(bucket: int) -> float:
            u, w, weights = self.words[bucket], self.contexts[bucket], self.weights
            total = self._energy[bucket] - 2 * self._overlap[bucket] + np.vdot(u.T @ u, w.T @ w)
            total += weights.symmetry * _square(u - w) + weights.ridge * (_square(u) + _square(w))
            if bucket:
                drift = _square(u - self.words[bucket - 1]) + _square(w - self.contexts[bucket - 1])
                total += weights.smoothing * drift
            return float(total) / 2

        return sum(self._pool.map(share, range(len(self.matrices))))


def regularised_inverse(gram: np.ndarray, pull: float) -> np.ndarray:
    return np.linalg.inv(gram + pull * np.eye(len(gram))).astype(np.float32)


def decompose(matrix: sparse.csr_array, dimensions: int, seed: int, threads: int = 1) -> np.ndarray:
    """`U` with `U Uᵀ ≈ matrix`, from its largest eigenvalues, by randomised subspace iteration."""
    size = matrix.shape[0]
    width = min(size, dimensions + 28)
    image = np.random.default_rng(seed).standard_normal((size, width), np.float32)
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(_POWER_STEPS + 1):
            basis = _orthonormal(image)
            image = np.vstack(_by_block(pool, partial(multiply, matrix, basis), size))
    values, vectors = np.linalg.eigh((basis.T @ image).astype(np.float64))
    top = slice(-1, -dimensions - 1, -1)
    # The floor keeps a dimension alive that a small corpus gives no positive eigenvalue.
    factors = basis @ vectors[:, top] * np.sqrt(values[top].clip(1e-4))
    return np.pad(factors, [(0, 0), (0, dimensions - factors.shape[1])]).astype(np.float32)


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    columns = columns.astype(np.float64)
    values, vectors = np.linalg.eigh(columns.T @ columns)
    floor = max(values[-1], 1) * 1e-12
    return (columns @ (vectors / np.sqrt(values.clip(floor)))).astype(np.float32)


def _by_block(pool: ThreadPoolExecutor, work: Callable[[slice], Any], size: int) -> list[Any]:
    blocks = [slice(first, first + _BLOCK_ROWS) for first in range(0, size, _BLOCK_ROWS)]
    return list(pool.map(work, blocks))


def _square(values: np.ndarray) -> float:
    return float(np.square(values).sum(dtype=np.float64))
