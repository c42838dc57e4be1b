"""Match keywords as whole words, whatever their case and diacritics."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.errors import UserError
from chatterscope.posts.coded import Coded
from chatterscope.posts.text import fold, words
from chatterscope.tables.rows import changed_where, flags

Pattern = list[tuple[str, bool]]  # each folded word, and whether any ending may follow it


def patterns(entries: Sequence[str], segment: bool = False) -> list[Pattern]:
    found = []
    for entry in entries:
        pattern = []
        for part in entry.split():
            tokens = words(part, segment)
            pattern += [(fold(t), part.endswith("*") and t is tokens[-1]) for t in tokens]
        if not pattern or any("*" in part.rstrip("*") for part in entry.split()):
            raise UserError(
                f"{entry!r} cannot be matched: give whole words, with `*` only at a word's end. "
                "Numbers, emoji and @mentions are not words."
            )
        found.append(pattern)
    return found


def folded(posts: Coded) -> Coded:
    """The posts with their terms folded, so that several spellings become one term."""

    def each(terms: pa.Array) -> pa.Array:
        return pa.array(map(fold, terms.to_pylist()), pa.string())

    spellings = changed_where(posts.terms, pc.invert(pc.string_is_ascii(posts.terms)), each)
    terms = pc.unique(spellings).sort()
    return Coded(terms, pc.index_in(spellings, terms).to_numpy()[posts.tokens], posts.offsets)


def matched_tokens(posts: Coded, wanted: Sequence[Pattern]) -> np.ndarray:
    """Marks the tokens of folded posts that are part of any match."""
    if not wanted:
        return np.zeros(len(posts.tokens), bool)
    # Turkish sets a name's suffix apart with an apostrophe.
    stems = pc.list_element(pc.split_pattern(posts.terms, "'", max_splits=1), 0)
    stems = pc.if_else(pc.ends_with(posts.terms, "n't"), posts.terms, stems)

    def fits(word: str, open_ended: bool) -> np.ndarray:
        if open_ended:
            return flags(pc.starts_with(posts.terms, word))
        return flags(pc.equal(posts.terms if "'" in word else stems, word))

    single = np.zeros(len(posts.terms), bool)
    for [(word, open_ended)] in (pattern for pattern in wanted if len(pattern) == 1):
        single |= fits(word, open_ended)
    matched = single[posts.tokens]
    for pattern in (pattern for pattern in wanted if len(pattern) > 1):
        starts = posts.starts_of([np.flatnonzero(fits(*word)) for word in pattern])
        matched[starts[:, None] + np.arange(len(pattern))] = True
    return matched


def tidied(posts: Coded, place_names: Sequence[Pattern]) -> Coded:
    """Folded posts without place names. Suffixes stay, as they tell meanings apart."""
    posts = folded(posts)
    return posts.keep_tokens(~matched_tokens(posts, place_names)) if place_names else posts


def holds_keyword(posts: Coded, keywords: Sequence[Pattern]) -> np.ndarray:
    held = np.full(len(posts), not keywords)
    held[posts.post_at(np.flatnonzero(matched_tokens(posts, keywords)))] = True
    return held
