"""What the classifiers need before they can run."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from chatterscope.embeddings.vectors import Vectors
from chatterscope.posts.matcher import Matcher

MIN_WATCH_TERMS = 3
MIN_OTHER_TERMS = 10


def watched_terms(vectors: Vectors, watch: Sequence[str]) -> np.ndarray:
    return Matcher(watch).among(pa.array(vectors.terms, pa.string()))


def obstacle(vectors: Vectors, watched: np.ndarray) -> str | None:
    """Why this corpus and watch list give the classifiers nothing to learn, if so."""
    if len(vectors.buckets) < 2:
        return "The classifiers need two buckets or more: choose a shorter `bucket`."
    if watched.sum() < MIN_WATCH_TERMS or (~watched).sum() < MIN_OTHER_TERMS:
        return (
            f"The classifiers need {MIN_WATCH_TERMS} one-word watch terms and {MIN_OTHER_TERMS} "
            f"others in the vocabulary, which has {watched.sum()} and {(~watched).sum():,}."
        )
    return None
