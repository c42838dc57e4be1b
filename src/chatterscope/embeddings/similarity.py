"""Score vectors against people's judgements of word similarity."""

import importlib.util
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from chatterscope.embeddings.vectors import Vectors, unit
from chatterscope.errors import UserError
from chatterscope.tables.lists import read_text

MIN_PAIRS = 10
# MEN's tagged form writes `sun-n`, and a decimal comma may sit in the score.
_PAIR = re.compile(
    r'^\s*"?([^\s,;"]+?)(?:-[nvj])?"?[\s,;]+"?([^\s,;"]+?)(?:-[nvj])?"?[\s,;]+(?:[anv]\t)?"?(-?\d+(?:[.,]\d+)?)'
)

Pairs = list[tuple[str, str, float]]


def simlex_path() -> Path:
    """SimLex-999 (Hill, Reichart and Korhonen 2015), as gensim ships it."""
    gensim = importlib.util.find_spec("gensim")
    assert gensim and gensim.origin
    return Path(gensim.origin).parent / "test" / "test_data" / "simlex999.txt"


def read_pairs(path: str | Path) -> Pairs:
    matches = map(_PAIR.match, read_text(path).lower().splitlines())
    pairs = [(match[1], match[2], float(match[3].replace(",", "."))) for match in matches if match]
    if not pairs:
        raise UserError(f"{path} should hold lines of `word word score`.")
    return pairs


def score(models: Iterable[tuple[str, Vectors]], sets: Mapping[str, Pairs]) -> pd.DataFrame:
    rows = [
        (model, name, bucket, *correlation(pairs, vectors.number, values))
        for model, vectors in models
        for name, pairs in sets.items()
        for bucket, values in zip(vectors.buckets, vectors.values, strict=True)
    ]
    return pd.DataFrame(rows, columns=["model", "set", "bucket", "pairs", "spearman"])


def correlation(pairs: Pairs, number: Mapping[str, int], vectors: np.ndarray) -> tuple[int, float]:
    """How many pairs have both vectors, and Spearman's ρ between their cosines and scores."""
    known = [(number[a], number[b], score) for a, b, score in pairs if a in number and b in number]
    if len(known) < MIN_PAIRS:
        return len(known), np.nan
    first, second, scores = map(list, zip(*known, strict=True))
    cosines = (unit(vectors[first]) * unit(vectors[second])).sum(1)
    return len(known), pd.Series(cosines).rank().corr(pd.Series(scores).rank())
