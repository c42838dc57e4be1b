"""Posts with every word as it is spelt, for searching. Models see a simpler `Coded` form."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.posts.coded import Coded, positions
from chatterscope.posts.patterns import UNSPACED
from chatterscope.posts.sequences import Sequences
from chatterscope.posts.text import GAP, fold_all, spellings, with_turkish_case
from chatterscope.tables.rows import changed_where, flags

MAX_TERM_LENGTH = 60
_EDGE_PUNCTUATION = '!"$%&()*,.:;<>?[]{}|~-'


@dataclass(frozen=True)
class Words(Sequences):
    """The tokens number three parallel arrays."""

    spellings: pa.Array  # in lower case, with any `#`
    folded: pa.Array
    terms: pa.Array  # what models count; null for a number, an elided article or a gap

    @classmethod
    def of(
        cls,
        texts: pa.Array | Sequence[str],
        languages: pa.Array | None = None,
        segment: bool = True,
    ) -> "Words":
        """Text repeats itself, so each distinct run of characters between spaces is split once."""
        texts = with_turkish_case(pa.array(texts, pa.string()).fill_null(""), languages)
        split = pc.ascii_split_whitespace(texts)
        pieces = pc.dictionary_encode(split.values)
        parts, spelt = _split_pieces(pieces.dictionary, segment)
        posts = Sequences(pieces.indices.to_numpy(), split.offsets.to_numpy()).spelled_out(parts)
        return cls(posts.tokens, posts.offsets, spelt, fold_all(spelt), _terms(spelt))

    @classmethod
    def of_terms(cls, terms: pa.Array) -> "Words":
        """A vocabulary, as posts of one word each."""
        numbers = np.arange(len(terms) + 1)
        return cls(numbers[:-1], numbers, terms, fold_all(terms), terms)

    def compact(self) -> "Words":
        """Without the spellings that these posts do not use."""
        numbers, tokens = self.used(len(self.spellings))
        if len(numbers) == len(self.spellings):
            return self
        places = pa.array(numbers)
        kept = (array.take(places) for array in (self.spellings, self.folded, self.terms))
        return Words(tokens, self.offsets, *kept)

    def coded(self, hashtags: bool = True, terms: pa.Array | None = None) -> Coded:
        """`#flu` counts as `flu`, or is dropped without `hashtags`.

        `terms` is a sorted vocabulary to use in place of the posts' own.
        """
        words = self.compact() if terms is None else self
        terms = pc.unique(words.terms).drop_null().sort() if terms is None else terms
        numbers = positions(words.terms, terms)
        if not hashtags:
            numbers = np.where(words.is_hashtag(), np.int32(-1), numbers)
        coded = Coded(numbers[words.tokens], words.offsets, terms)
        return coded.keep_tokens(coded.tokens >= 0)

    def is_hashtag(self) -> np.ndarray:
        return flags(pc.starts_with(self.spellings, "#"))

    def token_lists(self) -> pa.ListArray:
        """Each post's terms, with hashtags marked: the `tokens` of `posts/`."""
        words = self.compact()
        marks = pc.if_else(words.is_hashtag(), "#", "")
        marked = pc.dictionary_encode(pc.binary_join_element_wise(marks, words.terms, ""))
        posts = Sequences(marked.indices.fill_null(-1).to_numpy()[words.tokens], words.offsets)
        posts = posts.keep_tokens(posts.tokens >= 0)
        tokens = pa.DictionaryArray.from_arrays(posts.tokens, marked.dictionary)
        return pa.ListArray.from_arrays(posts.offsets.astype(np.int32), tokens)


def _split_pieces(pieces: pa.Array, segment: bool) -> tuple[Sequences, pa.Array]:
    """Each piece's words, as numbers among the distinct spellings."""
    trimmed = pc.ascii_trim(pieces, _EDGE_PUNCTUATION)
    plain = flags(pc.match_substring_regex(trimmed, "^#?[A-Za-z0-9]+$"))
    link = flags(pc.match_substring_regex(pieces, r"^https?://[ -~]*$"))
    intricate = ~plain & ~link
    found = [spellings(piece, segment) for piece in pieces.filter(intricate).to_pylist()]
    rest = pa.array([*chain.from_iterable(found), GAP], pa.string())
    every = pc.dictionary_encode(pa.concat_arrays([pc.ascii_lower(trimmed.filter(plain)), rest]))

    lengths = np.ones(len(pieces), np.int64)
    lengths[intricate] = [len(group) for group in found]
    numbers, simple = every.indices.to_numpy(), int(plain.sum())
    tokens = np.full(lengths.sum(), numbers[-1])
    tokens[np.repeat(plain, lengths)] = numbers[:simple]
    tokens[np.repeat(intricate, lengths)] = numbers[simple:-1]
    return Sequences(tokens, np.concatenate([[0], np.cumsum(lengths)])), every.dictionary


def _terms(spelt: pa.Array) -> pa.Array:
    terms = pc.ascii_ltrim(spelt, "#")
    terms = changed_where(
        terms,
        pc.match_substring_regex(terms, "['.]"),
        lambda some: pc.replace_substring_regex(some, r"'s$|\.", ""),
    )
    is_word = pc.and_not(pc.match_substring_regex(terms, r"\pL"), pc.ends_with(terms, "'"))
    overlong = pc.greater(pc.utf8_length(terms), MAX_TERM_LENGTH)
    overlong = changed_where(
        overlong,
        overlong,
        lambda _: pc.invert(pc.match_substring_regex(terms.filter(overlong), UNSPACED)),
    )
    return pc.if_else(pc.and_not(is_word, overlong), terms, pa.scalar(None, pa.string()))
