"""Split a text into its words as they are spelt, in any script."""

import html
import unicodedata
from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc
import regex

from chatterscope.posts.patterns import EMAIL, LINK, MENTION, UNSPACED
from chatterscope.tables.rows import changed_where

GAP = "\0"  # stands for a link or a mention, so that no phrase is found across one

_NOT_WORDS = regex.compile(rf"{LINK}|(?<![\w.+-]){EMAIL}|{MENTION}|\x1b\[[\d;]*m")
_MAY_HOLD_NOT_WORDS = regex.compile(r"[/@＠\x1b]|[wW]\.")
_SYMBOLS = regex.compile(r"[\p{So}\p{Sk}\p{No}\u200b\u20e3\u2139]")
_INVISIBLE = regex.compile(r"[\p{Cf}\ufe00-\ufe0f\u0640]")
_ELISION = r"(?:[cdjlmnst]|qu|jusqu|lorsqu|[dn]ell|[ds]?[au]ll|un)'(?=\pL\pL)"
_INITIALS = rf"#?(?!{UNSPACED})\pL(?:\.\pL\b)+(?:'s\b)?"
_PLAIN_WORD = r"#?[\pL\pN][\pL\pM\pN]*(?:(?:_+|'(?=\pL))[\pL\pN][\pL\pM\pN]*)*"
_WORD = regex.compile(f"{_ELISION}|{_INITIALS}|{_PLAIN_WORD}|{GAP}")
_UNSPACED = regex.compile(UNSPACED)
_ENTITY = regex.compile(r"&(?:amp;)*#?\w{1,8};")
_ESCAPED_AGAIN = regex.compile(r"^&(amp;)+(?=.)")
_TURKISH_LETTER = "[İıĞğŞş]|[Ii]\u0307|[Gg]\u0306|[Ss]\u0327"
# Marks are accents only in these scripts; elsewhere they are vowels.
_ACCENTS = regex.compile(r"[\u0300-\u036f\u064b-\u0652]")
_STROKES = str.maketrans("ıøłđ", "iold")


def spellings(piece: str, segment: bool = True) -> list[str]:
    """The lower-case words, numbers, #hashtags and gaps in a run of characters."""
    if _MAY_HOLD_NOT_WORDS.search(piece):
        piece = _NOT_WORDS.sub(GAP, piece)
    if piece.isascii():
        return _WORD.findall(piece.lower())
    piece = _SYMBOLS.sub(" ", piece.replace("´", "'"))
    piece = unicodedata.normalize("NFKC", _INVISIBLE.sub("", piece))
    found = _WORD.findall(piece.replace("’", "'").replace("ʼ", "'").replace("İ", "i").lower())
    if segment and _UNSPACED.search(piece):
        return [part for word in found for part in _segmented(word)]
    return found


def with_turkish_case(texts: pa.Array, languages: pa.Array | None = None) -> pa.Array:
    """`I` as `ı`, by a post's own label or else by the letters that only Turkish and Azeri use."""
    is_turkish = pc.match_substring_regex(texts, _TURKISH_LETTER)
    if languages is not None:
        labelled = pc.is_in(languages, pa.array(["tr", "az"]))
        is_turkish = pc.if_else(languages.is_null(), is_turkish, labelled)
    return changed_where(
        texts,
        is_turkish,
        lambda some: pc.replace_substring(pc.utf8_normalize(some, "NFC"), "I", "ı"),
    )


def unescape(texts: pa.Array) -> pa.Array:
    """`&amp;` and its kin as characters."""

    def each(subset: pa.Array) -> pa.Array:
        return pa.array([_ENTITY.sub(_entity, text) for text in subset.to_pylist()], pa.string())

    texts = pc.replace_substring(texts, "&amp; ", "& ")  # most of them, without Python
    return changed_where(texts, pc.match_substring_regex(texts, r"&#?\w+;"), each)


@lru_cache(maxsize=100_000)
def fold(word: str) -> str:
    """A word without case, accents or `#`, so that `saldırı`, `SALDIRI` and `Saldiri` agree."""
    word = word.lstrip("#").casefold()
    if word.isascii():
        return word
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", word))
    return unicodedata.normalize("NFC", bare).translate(_STROKES)


def fold_all(words: pa.Array) -> pa.Array:
    """`fold` for lower-case words."""
    return changed_where(
        pc.ascii_ltrim(words, "#"),
        pc.invert(pc.string_is_ascii(words)),
        lambda some: pa.array(map(fold, some.to_pylist()), pa.string()),
    )


def _entity(match: "regex.Match[str]") -> str:
    return html.unescape(_ESCAPED_AGAIN.sub("&", match[0]))


def _segmented(word: str) -> list[str]:
    if not _UNSPACED.search(word):
        return [word]
    from icu4py.breakers import WordBreaker

    first, *rest = list(WordBreaker(word.lstrip("#"), "und"))
    return ["#" * word.startswith("#") + first, *rest]
