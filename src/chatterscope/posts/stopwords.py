"""Function words, chosen for the languages that a corpus is written in."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.home import RESOURCES
from chatterscope.tables.rows import flags

LISTS = RESOURCES / "function_words"
# Running text is about 40% function words, and the words of other languages' lists a few percent.
_SHARE_OF_BEST = 0.1


@cache
def function_words() -> Mapping[str, tuple[frozenset[str], frozenset[str]]]:
    """For each language, its plain function words and its negations."""
    lists = {}
    for path in sorted(LISTS.glob("*.txt")):
        plain, negations = path.read_text(encoding="utf-8").split("\n", 1)[1].split("\n\n")
        lists[path.stem] = frozenset(plain.split()), frozenset(negations.split())
    return lists


def is_stop_word(
    terms: pa.Array,
    counts: np.ndarray,
    chosen: Sequence[str] | None = None,
    keep_negations: bool = False,
) -> np.ndarray:
    """Mark the user's `chosen` words or, without any, the function words of the text's languages.

    Using every list would delete `war`, `die` and `son` from English, so a list is used only when
    the words that it alone explains are frequent, by the terms' `counts`.
    """
    if chosen is not None:
        return flags(pc.is_in(terms, pa.array(chosen, pa.string())))
    lists = function_words()
    every = sorted(set().union(*(plain | negations for plain, negations in lists.values())))
    listed = np.flatnonzero(flags(pc.is_in(terms, pa.array(every))))
    left = dict(zip(terms.take(listed).to_pylist(), counts[listed].tolist(), strict=True))
    stop: set[str] = set()
    best = 0
    while left:
        found = {
            language: sorted(left[word] for word in (plain | negations) & left.keys())
            for language, (plain, negations) in lists.items()
        }
        # Without its three commonest words, so that a story about a war is not taken for German.
        language = max(found, key=lambda name: (sum(found[name][:-3]), name == "en"))
        score = sum(found[language][:-3])
        if stop and score <= _SHARE_OF_BEST * best:
            break
        best = max(best, score)
        plain, negations = lists[language]
        stop |= plain if keep_negations else plain | negations
        left = {word: n for word, n in left.items() if word not in plain and word not in negations}
    return flags(pc.is_in(terms, pa.array(sorted(stop), pa.string())))
