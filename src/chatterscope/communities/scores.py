"""How good a grouping is."""

import numpy as np
from scipy import sparse

from chatterscope.communities.ties import pair_counts


def purity(truth: np.ndarray, found: np.ndarray) -> float:
    """The share of people in their group's commonest true group. More groups always raise it."""
    return float(_crossed(found, truth).max(1).sum() / len(truth))


def adjusted_rand(first: np.ndarray, second: np.ndarray) -> float:
    """1 for equal groupings, 0 for chance. scikit-learn's takes a second to import."""
    table = _crossed(first, second)
    sizes = table.data, table.sum(0), table.sum(1), np.array([len(first)])
    both, a, b, every = (float(size @ (size - 1)) for size in sizes)
    chance = a * b / max(every, 1)
    return 1.0 if (a + b) / 2 == chance else (both - chance) / ((a + b) / 2 - chance)


def modularity(ties: sparse.csr_array, found: np.ndarray) -> float:
    """The share of ties inside groups, less the share that chance would put there."""
    first, second = (found[end] for end in ties.tocoo().coords)
    return float(np.mean(first == second) - np.square(np.bincount(first) / len(first)).sum())


def split_ties(
    ties: sparse.csr_array, share: float, seed: int
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The ties to keep, and a random `share` held out."""
    first, second = sparse.triu(ties, 1, "coo").coords
    out = np.random.default_rng(seed).random(len(first)) < share
    held = pair_counts(first[out], second[out], ties.shape[0])
    return ties - ties.multiply(held), held


def _crossed(first: np.ndarray, second: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(first)), (first, second)))
