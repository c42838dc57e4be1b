"""Statistics that several branches share."""

from typing import Any

import numpy as np
from scipy import special


def log_binomial_tail(
    successes: np.ndarray, trials: np.ndarray, rate: np.ndarray | float
) -> np.ndarray:
    """`ln P[Binomial(trials, rate) ≥ successes]`, finite even where the probability underflows."""
    k, n, p = np.broadcast_arrays(successes, trials, rate)
    tail = np.where(k > 0, special.betainc(np.maximum(k, 1), np.maximum(n - k + 1, 1e-9), p), 1)
    result = np.log(tail.clip(1e-300))
    far = (tail < 1e-300) & (p > 0)
    k, n, p = k[far], n[far], p[far]
    # That far out the terms fall geometrically, so the first one and their ratio give the sum.
    first = special.xlogy(k, p) + special.xlog1py(n - k, -p) - special.betaln(k + 1, n - k + 1)
    result[far] = first - np.log(n + 1) - np.log1p(-(n - k) / (k + 1) * p / (1 - p))
    return result


def benjamini_hochberg(p: np.ndarray, tests: int | None = None) -> np.ndarray:
    """q-values. `tests` may exceed `len(p)`; the tests left out count as p = 1."""
    order = np.argsort(p)
    scaled = p[order] * (tests or len(p)) / np.arange(1, len(p) + 1)
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1].clip(max=1)
    return q


def mcc(tp: Any, fp: Any, fn: Any, tn: Any) -> Any:
    """Matthews' correlation; 0 where a margin is empty."""
    tp, fp, fn, tn = (np.asarray(count, float) for count in (tp, fp, fn, tn))
    return (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)).clip(1)
