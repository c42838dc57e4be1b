"""A post's language: its own label, else a detector's."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.posts.text import LINK, MENTION

_LEGACY = {"in": "id", "iw": "he", "ji": "yi", "nb": "no", "fil": "tl", "jw": "jv"}
_NAMES = {"english": "en", "turkish": "tr", "spanish": "es", "french": "fr", "german": "de"}
_NO_LANGUAGE = {"und", "un", "zxx", "art", "qam", "qct", "qht", "qme", "qst", "xx", "xxx"}


def language_code(label: str) -> str | None:
    """`en` for `en-US` or `EN`; None for a label that names no language."""
    code = re.split(r"[-_,]", label.strip(" []'\"").lower())[0].strip("'\"")
    code = _LEGACY.get(code) or _NAMES.get(code) or code
    return code if re.fullmatch("[a-z]{2,3}", code) and code not in _NO_LANGUAGE else None


def language_codes(labels: pa.Array) -> pa.Array:
    coded = pc.dictionary_encode(labels)
    codes = [language_code(label) for label in coded.dictionary.to_pylist()]
    return pa.array(codes, pa.string()).take(coded.indices)


def detect(texts: pa.Array) -> pa.Array:
    """Each text's language, or null where it is too short to tell."""
    import pycld2

    prose = pc.replace_substring_regex(texts, rf"{LINK}|{MENTION}|#\S+|[^\pL\pM']+", " ")
    labels = [pycld2.detect(text, isPlainText=True)[2][0][1] for text in prose.to_pylist()]
    return language_codes(pa.array(labels, pa.string()))
