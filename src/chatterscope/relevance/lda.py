"""Latent Dirichlet allocation by batch variational Bayes (Hoffman, Blei and Bach 2010).

This is scikit-learn's method with its priors and its start. It updates all the posts at once,
where scikit-learn loops over them in Python.
"""

import numpy as np
from scipy import sparse
from scipy.special import digamma

_SWEEPS = 10
_UPDATES_PER_SWEEP = 20


def fit_topics(counts: sparse.csr_array, topics: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Each post's shares of the topics, and each topic's weights on the words."""
    random, prior = np.random.RandomState(seed), 1 / topics
    posts, words = counts.shape
    post = np.repeat(np.arange(posts), np.diff(counts.indptr))
    ratios = counts.astype(float)  # of each count to what the topics make of it

    def infer(mixtures: np.ndarray, by_word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The posts' mixtures of fixed topics, and the uses of each word that go to each topic."""
        of_entries = by_word[counts.indices]
        for update in range(_UPDATES_PER_SWEEP + 1):
            by_post = _geometric_means(mixtures)
            expected = np.einsum("ij,ij->i", by_post.take(post, 0), of_entries)
            ratios.data = counts.data / (expected + np.finfo(float).eps)
            if update < _UPDATES_PER_SWEEP:
                mixtures = prior + by_post * (ratios @ by_word)
        return mixtures, (ratios.T @ by_post * by_word).T

    weights = random.gamma(100, 0.01, (topics, words))
    for _ in range(_SWEEPS):
        start = random.gamma(100, 0.01, (posts, topics))
        weights = prior + infer(start, _geometric_means(weights).T.copy())[1]
    mixtures, _ = infer(np.ones((posts, topics)), _geometric_means(weights).T.copy())
    return mixtures / mixtures.sum(1, keepdims=True), weights


def _geometric_means(dirichlets: np.ndarray) -> np.ndarray:
    return np.exp(digamma(dirichlets) - digamma(dirichlets.sum(1, keepdims=True)))
