"""The watch list, tokenised as the posts are."""

from collections.abc import Sequence

import pyarrow as pa

from chatterscope.posts.text import tokenise


def watch_terms(entries: Sequence[str], segment: bool = False) -> dict[str, tuple[str, ...]]:
    """Each entry's words. `COVID-19` is `covid`, as numbers are dropped; `#flu` is `flu`."""
    tokens = tokenise(pa.array(entries, pa.string()), segment=segment).to_pylist()
    return {
        entry: tuple(word.lstrip("#") for word in words)
        for entry, words in zip(entries, tokens, strict=True)
    }


def single_words(entries: Sequence[str], segment: bool = False) -> list[str]:
    return sorted({words[0] for words in watch_terms(entries, segment).values() if len(words) == 1})
