"""The terms whose meaning changed from one bucket to the next.

A raw shift mostly measures frequency, so each is held against a null: the shifts of terms that are
used about as often, in all steps. Most terms keep their meaning, and medians ignore the rest.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import ndtr

from chatterscope.embeddings.vectors import Vectors, unit
from chatterscope.stats import benjamini_hochberg

COLUMNS = [
    "bucket",
    "rank",
    "term",
    "z",
    "q",
    "shift",
    "uses_before",
    "uses_after",
    "before",
    "after",
]
MIN_USES = 5
TOP = 20
_NEIGHBOURS = 6
_BANDS, _BAND_ROWS = 40, 100
_MAD_TO_SD = 1.4826


def shifts(vectors: Vectors) -> tuple[np.ndarray, np.ndarray]:
    """Cosine distances and their z-scores, of shape (steps, terms). NaN for too few uses."""
    steps = range(len(vectors.buckets) - 1)
    shift = np.zeros((len(steps), len(vectors.terms)))
    for step in steps:
        shift[step] = np.square(np.diff(unit(vectors.values[step : step + 2]), axis=0)).sum(-1) / 2
    # A short vector turns at a breath, so a turn weighs by the vector's length.
    weight = np.sqrt(vectors.lengths[:-1] * vectors.lengths[1:])
    used = np.minimum(vectors.uses[:-1], vectors.uses[1:]) >= MIN_USES
    z = np.full(shift.shape, np.nan)
    if used.sum() >= _BAND_ROWS:
        noise = 1 / vectors.uses[:-1][used] + 1 / vectors.uses[1:][used]
        z[used] = _against_peers((shift * weight)[used], noise, np.nonzero(used)[0])
    return shift, z


def movers(vectors: Vectors) -> Iterator[list[Any]]:
    """Rows for `COLUMNS`: each bucket's strongest, with their neighbours before and after."""
    for step, (shift, z) in enumerate(zip(*shifts(vectors), strict=True)):
        judged = np.flatnonzero(~np.isnan(z) & vectors.shared[step : step + 2].all(0))
        q = benjamini_hochberg(ndtr(-z[judged]))
        best = np.argsort(-z[judged], kind="stable")[:TOP]
        company = [
            vectors.neighbours(b, judged[best], _NEIGHBOURS, only_shared=True)
            for b in (step, step + 1)
        ]
        for rank, (place, *sides) in enumerate(zip(best, *company, strict=True), 1):
            term = judged[place]
            figures = round(z[term], 2), float(f"{q[place]:.2g}"), round(shift[term], 4)
            yield [
                *(vectors.buckets[step + 1], rank, vectors.terms[term], *figures),
                *vectors.uses[step : step + 2, term],
                *(", ".join(word for word, _ in side) for side in sides),
            ]


def _against_peers(shift: np.ndarray, noise: np.ndarray, step: np.ndarray) -> np.ndarray:
    """Robust z-scores of shifts, within bands of like `noise`."""
    count = min(_BANDS, len(shift) // _BAND_ROWS)
    bands = np.array_split(np.argsort(noise, kind="stable"), count)
    # A step between small buckets, or at either end, moves every term more.
    steps = np.split(np.arange(len(step)), np.flatnonzero(np.diff(step)) + 1)
    ratio = shift + 1e-9
    for rows in (*bands, *steps):
        ratio[rows] /= np.median(ratio[rows])
    for rows in bands:
        ratio[rows] -= np.median(ratio[rows])
        ratio[rows] /= max(_MAD_TO_SD * np.median(abs(ratio[rows])), 1e-9)
    return ratio
