"""The one rule for what a typed term matches, wherever it is typed.

Its words must follow each other, in any case and with any accents or punctuation. `#flu` matches
only the hashtag, `flu` both, and `flu*` any ending. Scripts without spaces match by character.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from chatterscope.errors import UserError
from chatterscope.posts.coded import positions
from chatterscope.posts.patterns import UNSPACED
from chatterscope.posts.sequences import Sequences
from chatterscope.posts.text import GAP, fold, spellings
from chatterscope.posts.words import Words
from chatterscope.tables.keys import distinct_pairs, runs
from chatterscope.tables.rows import flags

MAX_WORDS = 50
_UNIT = regex.compile(rf"{UNSPACED}|(?:(?!{UNSPACED}).)+")
_UNSPACED = regex.compile(UNSPACED)
_SYMBOL = regex.compile(r"[\p{S}%&\p{No}]|#(?![\pL\pN])")


class Word(NamedTuple):
    folded: str
    hashtag: bool = False
    any_ending: bool = False
    last: bool = True  # so that `sandy` matches `sandy's`, but `sandy hook` not `sandy's hook`


class Matches(NamedTuple):
    term: np.ndarray
    first: np.ndarray  # places among the tokens
    last: np.ndarray


@dataclass(frozen=True)
class Term:
    typed: str
    words: tuple[Word, ...]  # none if it cannot be matched

    @classmethod
    def parse(cls, typed: str) -> "Term":
        words = []
        for part in typed.split():
            found = [Word(fold(w), w.startswith("#"), last=False) for w in spellings(part)]
            if "*" in part.rstrip("*") or (part.endswith("*") and not found):
                return cls(typed, ())
            if part.endswith("*"):
                found[-1] = found[-1]._replace(any_ending=True)
            words += found
        if not 0 < len(words) <= MAX_WORDS or any(word.folded == GAP for word in words):
            return cls(typed, ())
        return cls(typed, (*words[:-1], words[-1]._replace(last=True)))

    def checked(self) -> "Term":
        if not self.words:
            raise UserError(
                f"“{self.typed}” cannot be searched for: give 1 to {MAX_WORDS} words, numbers or "
                "hashtags, with `*` only at a word's end. Emoji, links and @mentions are not words."
            )
        return self

    @property
    def quoted(self) -> str:
        """For a sentence. It owns up to any symbol that the search leaves out."""
        if not _SYMBOL.search(self.typed):
            return f"“{self.typed}”"
        words = ("#" * w.hashtag + w.folded + "*" * w.any_ending for w in self.words)
        return f"“{self.typed}” (searched for as “{' '.join(words)}”)"

    @property
    def is_unspaced(self) -> bool:
        return any(_UNSPACED.search(word.folded) for word in self.words)

    def by_character(self) -> "Term":
        units = []
        for word in self.words:
            parts = _UNIT.findall(word.folded)
            for at, part in enumerate(parts, 1):
                ends = at == len(parts)
                starts = word.hashtag and at == 1
                units.append(Word(part, starts, word.any_ending and ends, word.last and ends))
        return replace(self, words=tuple(units))

    def model_words(self) -> list["Term"]:
        """Its words one by one as models know them: no numbers, `#`, dots or possessives."""
        return [
            Term(self.typed, (Word(regex.sub(r"'s$|\.", "", word.folded), False, word.any_ending),))
            for word in self.words
            if regex.search(r"\pL", word.folded) and not word.folded.endswith("'")
        ]


class Matcher:
    """Finds any number of terms at once. One that cannot be matched is never found."""

    def __init__(self, terms: Sequence[str | Term], by_character: bool = True) -> None:
        self.terms = [Term.parse(term) if isinstance(term, str) else term for term in terms]
        unspaced = {
            n: t.by_character() for n, t in enumerate(self.terms) if by_character and t.is_unspaced
        }
        spaced = {n: t for n, t in enumerate(self.terms) if t.words and n not in unspaced}
        self._by_word, self._by_character = _Search(spaced), _Search(unspaced)

    @classmethod
    def checked(cls, typed: Sequence[str]) -> "Matcher":
        return cls([Term.parse(text).checked() for text in typed])

    def __len__(self) -> int:
        return len(self.terms)

    def find(self, posts: Words) -> Matches:
        found = [*self._by_word.find(posts)]
        if self._by_character.terms:
            units, token = _in_characters(posts, self._by_character.characters)
            found += [Matches(n, token[a], token[b]) for n, a, b in self._by_character.find(units)]
        none = np.zeros(0, np.int64)
        return Matches(*map(np.concatenate, zip((none, none, none), *found, strict=True)))

    def holders(self, posts: Words) -> tuple[np.ndarray, np.ndarray]:
        """Each term with each post that holds it, sorted by term."""
        found = self.find(posts)
        return distinct_pairs(found.term, posts.post_at(found.first))

    def posts(self, posts: Words) -> np.ndarray:
        """Marks the posts that hold any of the terms."""
        held = np.zeros(len(posts), bool)
        held[posts.post_at(self.find(posts).first)] = True
        return held

    def without(self, posts: Words) -> Words:
        """The posts, less every word that is part of a match."""
        found, kept = self.find(posts), np.ones(len(posts.tokens), bool)
        kept[runs(found.first, found.last - found.first + 1)] = False
        return posts.keep_tokens(kept)

    def words_among(self, vocabulary: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        """Each term with the place of each of a model's words that is part of it."""
        owner, by_word = self._model_words
        word, place = by_word.holders(Words.of_terms(vocabulary))
        return distinct_pairs(owner[word], place)

    def among(self, vocabulary: pa.Array) -> np.ndarray:
        """Marks a model's words that stand for a whole term."""
        term, place = self.words_among(vocabulary)
        marked = np.zeros(len(vocabulary), bool)
        marked[place[np.bincount(self._model_words[0], minlength=len(self))[term] == 1]] = True
        return marked

    @cached_property
    def _model_words(self) -> tuple[np.ndarray, "Matcher"]:
        words = [term.model_words() for term in self.terms]
        owner = np.repeat(np.arange(len(words)), [len(some) for some in words])
        return owner, Matcher([*chain.from_iterable(words)], by_character=False)


class _Search:
    """Looks for the distinct words among the spellings, and only then passes over the tokens."""

    def __init__(self, terms: dict[int, Term]) -> None:
        self.terms = terms
        self.words = sorted({word for term in terms.values() for word in term.words})
        self.folded = pa.array(sorted({word.folded for word in self.words}), pa.string())
        self.characters = "".join(sorted({c for w in self.words for c in w.folded if c.isalnum()}))
        self._starting: dict[str, list[int]] = {}
        self._words_of: dict[str, list[Word]] = {}
        for number, term in terms.items():
            self._starting.setdefault(term.words[0].folded, []).append(number)
        for word in self.words:
            self._words_of.setdefault(word.folded, []).append(word)
        self._prefixes = sorted({word.folded for word in self.words if word.any_ending})

    def find(self, posts: Words) -> Iterator[Matches]:
        fits = self._fits(posts) if self.terms else {}
        numbers = [n for folded in {w.folded for w in fits} for n in self._starting.get(folded, ())]
        numbers = sorted(n for n in numbers if all(word in fits for word in self.terms[n].words))
        if not numbers:
            return
        # Every first word, whichever term it starts.
        firsts = [fits[self.terms[number].words[0]] for number in numbers]
        spelling = np.fromiter(chain.from_iterable(firsts), np.int64)
        order = np.argsort(spelling)
        spelling, term = spelling[order], np.repeat(numbers, [*map(len, firsts)])[order]
        first = posts.places_of(spelling, len(posts.folded))
        low, high = (np.searchsorted(spelling, posts.tokens[first], s) for s in ("left", "right"))
        term, first = term[runs(low, high - low)], np.repeat(first, high - low)

        longer = [number for number in numbers if len(self.terms[number].words) > 1]
        single = ~np.isin(term, longer) if longer else slice(None)
        yield Matches(term[single], first[single], first[single])
        for number in longer:
            words, starts = self.terms[number].words, first[term == number]
            starts = starts[starts + len(words) <= posts.offsets[posts.post_at(starts) + 1]]
            for step, word in enumerate(words[1:], 1):
                starts = starts[np.isin(posts.tokens[starts + step], fits[word])]
            yield Matches(np.full(len(starts), number), starts, starts + len(words) - 1)

    def _fits(self, posts: Words) -> dict[Word, list[int]]:
        """The spellings that each word fits, if any."""
        near = pc.or_(pc.is_in(posts.folded, self.folded), pc.match_substring(posts.folded, "'"))
        for prefix in self._prefixes:
            near = pc.or_(near, pc.starts_with(posts.folded, prefix))
        fits: dict[Word, list[int]] = {}
        for number, folded, spelt in zip(
            pc.indices_nonzero(near).to_pylist(),
            posts.folded.filter(near).to_pylist(),
            posts.spellings.filter(near).to_pylist(),
            strict=True,
        ):
            stem = folded if folded.endswith(("n't", "'")) else folded.partition("'")[0]
            for start in {folded, stem, *filter(folded.startswith, self._prefixes)}:
                for word in self._words_of.get(start, ()):
                    ends = word.any_ending or start == folded or (word.last and start == stem)
                    if ends and (spelt.startswith("#") or not word.hashtag):
                        fits.setdefault(word, []).append(number)
        return fits


def _in_characters(posts: Words, characters: str) -> tuple[Words, np.ndarray]:
    """The posts with the spellings that matter split into characters, and each one's token."""
    split = flags(pc.match_substring_regex(posts.folded, f"[{characters}]"))
    split &= flags(pc.match_substring_regex(posts.folded, UNSPACED))
    found = [_UNIT.findall(word) for word in posts.folded.filter(split).to_pylist()]
    marked = [
        "#" * (is_hashtag and not at) + unit
        for units, is_hashtag in zip(found, posts.is_hashtag()[split].tolist(), strict=True)
        for at, unit in enumerate(units)
    ]
    units = pc.unique(pa.array(marked, pa.string()))
    lengths = np.ones(len(split), np.int64)
    lengths[split] = [len(some) for some in found]
    numbers = np.repeat(np.arange(len(split)), lengths)
    numbers[np.repeat(split, lengths)] = len(split) + positions(marked, units)
    spread = posts.spelled_out(Sequences(numbers, np.concatenate([[0], np.cumsum(lengths)])))
    spelt = pa.concat_arrays([posts.spellings, units])
    folded = pa.concat_arrays([posts.folded, pc.ascii_ltrim(units, "#")])
    token = np.repeat(np.arange(len(posts.tokens)), lengths[posts.tokens])
    return Words(spread.tokens, spread.offsets, spelt, folded, folded), token
