"""Word vectors that know only the past: each bucket is solved with a pull to the one before."""

import numpy as np
from scipy import sparse

from chatterscope.embeddings.align import Weights, decompose, regularised_inverse
from chatterscope.embeddings.product import multiply

DIMENSIONS = 50
SWEEPS = 3


def advance(matrix: sparse.csr_array, before: np.ndarray, seed: int = 0) -> np.ndarray:
    """A bucket's vectors from its PPMI. `before` has the last bucket's, and zeros for new terms."""
    weights, known = Weights(), before.any(1)
    if known.any():
        # A little noise revives the dimensions that a tiny first bucket left unused.
        noise = np.random.default_rng(seed).standard_normal(before.shape, np.float32)
        vectors = before + noise / 1000
    else:
        vectors = decompose(matrix, DIMENSIONS, seed)
    pull = weights.symmetry + weights.ridge
    anchor = np.float32(weights.smoothing) * before
    for _ in range(2 * SWEEPS):  # word and context vectors in turn
        gram = vectors.T @ vectors
        target = multiply(matrix, vectors) + np.float32(weights.symmetry) * vectors + anchor
        vectors = target @ regularised_inverse(gram, pull + weights.smoothing)
        vectors[~known] = target[~known] @ regularised_inverse(gram, pull)
    return vectors
