"""Word vectors that know only the past: each bucket is solved with a pull to the one before."""

import numpy as np
from scipy import sparse

from chatterscope.embeddings.align import decompose, regularised_inverse
from chatterscope.embeddings.product import multiply
from chatterscope.settings import Embeddings

DIMENSIONS = 50
SWEEPS = 3
_WEIGHTS = Embeddings.model_construct()  # the defaults, whatever the aligned vectors use


def advance(matrix: sparse.csr_array, before: np.ndarray, seed: int = 0) -> np.ndarray:
    """A bucket's vectors from its PPMI. `before` has the last bucket's, and zeros for new terms."""
    new = np.flatnonzero(~before.any(1))
    if len(new) < len(before):
        # A little noise revives the dimensions that a tiny first bucket left unused.
        vectors = np.random.default_rng(seed).standard_normal(before.shape, np.float32)
        vectors /= 1000
        vectors += before
    else:
        vectors = decompose(matrix, DIMENSIONS, seed)
    pull = _WEIGHTS.symmetry + _WEIGHTS.ridge
    anchor = np.float32(_WEIGHTS.smoothing) * before
    for _ in range(2 * SWEEPS):  # word and context vectors in turn
        gram = vectors.T @ vectors
        target = multiply(matrix, vectors)
        target += anchor
        vectors *= np.float32(_WEIGHTS.symmetry)
        target += vectors
        np.matmul(target, regularised_inverse(gram, pull + _WEIGHTS.smoothing), out=vectors)
        vectors[new] = target[new] @ regularised_inverse(gram, pull)
    return vectors
