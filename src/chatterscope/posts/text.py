"""Turn a post's text into tokens, in any script."""

import html
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from chatterscope.errors import UserError
from chatterscope.tables.rows import changed_where, flags

MAX_TOKEN_LENGTH = 60
# Written for both Arrow's and Python's engines. A handle may carry a server, as on Bluesky.
MENTION = (
    r"[@＠][\pL\pN_][\pL\pM\pN_]*"
    r"(?:@[\w-]+(?:\.[\w-]+)+|(?:[.-][a-z0-9]+)*\.(?:social|com|org|net|edu|gov|app|dev|io)\b)?"
)
EMAIL = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
LINK = r"(?i:https?:/\S*|\bwww\.\S+|\b(?:[a-z0-9-]{1,63}\.){1,4}[a-z]{2,6}/\S*)"
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"

_NOT_WORDS = regex.compile(rf"{LINK}|(?<![\w.+-]){EMAIL}|{MENTION}|\x1b\[[\d;]*m")
_MAY_HOLD_NOT_WORDS = regex.compile(r"[/@＠\x1b]|[wW]\.")
_SYMBOLS = regex.compile(r"[\p{So}\p{Sk}\p{No}\u200b\u20e3\u2139]")
_INVISIBLE = regex.compile(r"[\p{Cf}\ufe00-\ufe0f\u0640]")
_INITIALS = regex.compile(r"\b\pL(?:\.\pL\b)+")
_ELIDED = regex.compile(r"'s\b|\b(?:[cdjlmnst]|qu|jusqu|lorsqu|[dn]ell|[ds]?[au]ll|un)'(?=\pL\pL)")
_WORD = regex.compile(r"#?[\pL\pN][\pL\pM\pN]*(?:(?:_+|'(?=\pL))[\pL\pN][\pL\pM\pN]*)*")
_LETTER = regex.compile(r"\pL")
_UNSPACED = regex.compile(UNSPACED)
_ENTITY = regex.compile(r"&(?:amp;)*#?\w{1,8};")
_TURKISH_LETTER = regex.compile("[İıĞğŞş]|[Ii]\u0307|[Gg]\u0306|[Ss]\u0327")
_ESCAPED_AGAIN = regex.compile(r"^&(amp;)+(?=.)")
_CHECK_IN = (
    r"\((?:@|at) [^)]*\)?|(?:^|\s)(?:@|—\s*at) .*"
    r"|(?i:\bI['’]?m at |\bthe mayor of |\bchecked in (?:at|to) |\bposted a (?:photo|video) at ).*"
)
_COORDINATES = r"-?\d{1,3}\.\d{3,}\W{1,4}\d{1,3}\.\d{3,}|\d{1,3}°[\d.'′\"″ ]{2,14}[NSEW]\b"
_QUOTED_LENGTH = 400
_EDGE_PUNCTUATION = '!"$%&()*,.:;<>?[]{}|~-'


def tokenise(
    texts: pa.Array, languages: pa.Array | None = None, segment: bool = False
) -> pa.ListArray:
    """Each text's lower-case words and #hashtags, as lists of dictionary-coded strings.

    Links, mentions, emoji, punctuation and bare numbers go. Text repeats itself, so the work is
    done once for each distinct run of characters between spaces.
    """
    texts = changed_where(texts.fill_null(""), _is_turkish(texts, languages), _turkish_i)
    pieces = pc.ascii_split_whitespace(texts)
    coded = pc.dictionary_encode(pieces.values)
    words, first, count = _words_of_pieces(coded.dictionary, segment)
    piece = coded.indices.to_numpy()
    per_piece = count[piece]
    ends = np.concatenate([np.zeros(1, np.int32), np.cumsum(per_piece, dtype=np.int32)])
    position = np.repeat(first[piece] - ends[:-1], per_piece)
    position += np.arange(len(position), dtype=np.int32)
    tokens = pa.DictionaryArray.from_arrays(words.indices.take(position), words.dictionary)
    return pa.ListArray.from_arrays(ends[pieces.offsets.to_numpy()], tokens)


def words(text: str, segment: bool = False) -> list[str]:
    """The tokens of one phrase, as `tokenise` would give them."""
    if _TURKISH_LETTER.search(text):
        [text] = _turkish_i(pa.array([text])).to_pylist()
    split = _segmenter() if segment else None
    return [
        word for piece in regex.split(r"[ \t-\r]+", text) for word in _piece_words(piece, split)
    ]


def unescape(texts: pa.Array) -> pa.Array:
    """`&amp;` and its kin as characters."""

    def each(subset: pa.Array) -> pa.Array:
        return pa.array([_ENTITY.sub(_entity, text) for text in subset.to_pylist()], pa.string())

    texts = pc.replace_substring(texts, "&amp; ", "& ")  # most of them, without Python
    return changed_where(texts, pc.match_substring_regex(texts, r"&#?\w+;"), each)


def quotable(texts: pa.Array | pa.ChunkedArray) -> list[str]:
    """Texts on one line, without what leads to a post or a spot: links, check-ins, coordinates."""
    for pattern in (LINK, _CHECK_IN, _COORDINATES):
        texts = pc.replace_substring_regex(texts, pattern, " ")
    return [" ".join(text.split())[:_QUOTED_LENGTH] for text in texts.to_pylist()]


def fold(word: str) -> str:
    """A word without case, accents or `#`, so that `saldırı`, `SALDIRI` and `Saldiri` agree."""
    word = word.lstrip("#").casefold()
    if word.isascii():
        return word
    # Marks are accents only in these scripts; elsewhere they are vowels.
    bare = regex.sub(r"[\u0300-\u036f\u064b-\u0652]", "", unicodedata.normalize("NFKD", word))
    return unicodedata.normalize("NFC", bare).translate(str.maketrans("ıøłđ", "iold"))


def _entity(match: "regex.Match[str]") -> str:
    return html.unescape(_ESCAPED_AGAIN.sub("&", match[0]))


def _is_turkish(texts: pa.Array, languages: pa.Array | None) -> pa.Array:
    """By a post's own label or, without one, by the letters that only Turkish and Azeri use."""
    by_letters = pc.match_substring_regex(texts, _TURKISH_LETTER.pattern)
    if languages is None:
        return by_letters
    return pc.if_else(languages.is_null(), by_letters, pc.is_in(languages, pa.array(["tr", "az"])))


def _turkish_i(texts: pa.Array) -> pa.Array:
    return pc.replace_substring(pc.utf8_normalize(texts, "NFC"), "I", "ı")


def _words_of_pieces(
    pieces: pa.Array, segment: bool
) -> tuple[pa.DictionaryArray, np.ndarray, np.ndarray]:
    """All the pieces' words in a row, with where each piece's words start and how many it has."""
    trimmed = pc.ascii_trim(pieces, _EDGE_PUNCTUATION)
    plain = flags(pc.match_substring_regex(trimmed, "^#?[0-9]{0,9}[A-Za-z][A-Za-z0-9]{0,50}$"))
    wordless = flags(pc.match_substring_regex(pieces, r"^(?:https?://[ -~]*|[^\pL]*)$"))
    intricate = ~plain & ~wordless
    split = _segmenter() if segment else None
    found = [_piece_words(piece, split) for piece in pieces.filter(intricate).to_pylist()]

    count = plain.astype(np.int32)
    count[intricate] = [len(group) for group in found]
    first = np.zeros(len(pieces), np.int32)
    first[plain] = np.arange(plain.sum())
    first[intricate] = plain.sum() + np.cumsum(count[intricate]) - count[intricate]
    rest = pa.array(chain.from_iterable(found), pa.string())
    every = pa.concat_arrays([pc.ascii_lower(trimmed.filter(plain)), rest])
    return pc.dictionary_encode(every), first, count


def _piece_words(piece: str, split: Callable[[str], Sequence[str]] | None = None) -> list[str]:
    if _MAY_HOLD_NOT_WORDS.search(piece):
        piece = _NOT_WORDS.sub(" ", piece)
    if not piece.isascii():
        piece = _SYMBOLS.sub(" ", piece.replace("´", "'"))
        piece = unicodedata.normalize("NFKC", _INVISIBLE.sub("", piece))
        piece = piece.replace("’", "'").replace("ʼ", "'").replace("İ", "i")
    piece = piece.lower()
    if "." in piece:
        piece = _INITIALS.sub(lambda match: match[0].replace(".", ""), piece)
    if "'" in piece:
        piece = _ELIDED.sub(" ", piece)
    found = _WORD.findall(piece)
    if split:
        found = [part for w in found for part in (split(w) if _UNSPACED.search(w) else [w])]
    return [
        word
        for word in found
        if (word.isalpha() or _LETTER.search(word))
        and (len(word) <= MAX_TOKEN_LENGTH or _UNSPACED.search(word))
    ]


@cache
def _segmenter() -> Callable[[str], Sequence[str]]:
    try:
        from icu4py.breakers import WordBreaker
    except ImportError:
        raise UserError("`segment: true` needs Chatterscope's `segment` extra installed.") from None
    return lambda text: list(WordBreaker(text, "und"))
