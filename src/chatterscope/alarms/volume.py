"""A signal for the watch list as a whole: EARS C2 (Hutwagner et al. 2003), on shares of posts."""

from collections.abc import Sequence

import numpy as np

BASELINE, GUARD = 7, 2
SIGNAL = 3


def ears(watch_posts: Sequence[int], posts: Sequence[int]) -> float | None:
    """The last bucket's share in standard deviations above the 7 that precede a guard of 2.

    Shares, and a floor at the sampling error, keep a gap or an unfinished bucket from signalling.
    """
    if len(posts) <= BASELINE + GUARD:
        return None
    hits, sizes = np.array(watch_posts), np.maximum(posts, 1)
    base = slice(-1 - GUARD - BASELINE, -1 - GUARD)
    usual = (hits[base].sum() + 0.5) / (sizes[base].sum() + 1)
    spread = np.sqrt(np.average((hits[base] / sizes[base] - usual) ** 2, weights=sizes[base]))
    sampling = np.sqrt(usual * (1 - usual) / sizes[-1]) + 1 / sizes[-1]
    scale = max(spread * np.sqrt(BASELINE / (BASELINE - 1)), sampling)
    return float((hits[-1] / sizes[-1] - usual) / scale)
