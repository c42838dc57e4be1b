"""The words that models leave out: the user's, or else the languages' function words."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from chatterscope.posts.coded import Coded
from chatterscope.posts.function_words import is_function_word
from chatterscope.posts.matcher import Matcher, Term
from chatterscope.posts.words import Words


class StopWords:
    def __init__(self, chosen: Sequence[str] | None = None, keep_negations: bool = False) -> None:
        self._keep_negations = keep_negations
        self._chosen = None if chosen is None else Matcher(chosen)
        terms: list[Term] = self._chosen.terms if self._chosen else []
        self._phrases = Matcher([term for term in terms if len(term.model_words()) > 1])

    def without_phrases(self, words: Words) -> Words:
        """An entry of several words stops them only where they stand together."""
        return self._phrases.without(words) if len(self._phrases) else words

    def among(self, terms: pa.Array, counts: np.ndarray) -> np.ndarray:
        """Marks the stop words of a sorted vocabulary. Its `counts` tell the languages."""
        if self._chosen is None:
            return is_function_word(terms, counts, self._keep_negations)
        return self._chosen.among(terms)


def content_terms(
    words: Words, chosen: Sequence[str] | None, keep_negations: bool = False
) -> Coded:
    stop = StopWords(chosen, keep_negations)
    posts = stop.without_phrases(words).coded()
    return posts.without(stop.among(posts.terms, posts.counts()))
