"""Replace accounts by keyed pseudonyms, noting first what only their names can tell."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from chatterscope.dumps.formats.mentions import HANDLE_END, MASK
from chatterscope.posts.patterns import (
    BARE_HANDLE,
    BEFORE_EMAIL,
    EMAIL,
    MENTION,
    SPELT_EMAIL,
    SPELT_EMAIL_SIGN,
)
from chatterscope.tables.keys import distinct_pairs
from chatterscope.tables.rows import changed_where, flags

_BARE_SIGN = r"u/|(?i:\.(?:bsky|brid|blacksky)\.)"
# What is replaced before the handles are: a cheap sign of it, its pattern, and what stands instead.
_REWRITES = [
    (
        r"(?:(?:twitter|x)\.com|reddit\.com/u(?:ser)?|/profile)/",
        r"\b(twitter\.com|x\.com|bsky\.app/profile|reddit\.com/u(?:ser)?)/[\w.:-]+",
        r"\1/user",
    ),
    ("＠", "＠", "@"),
    (r"[^\s@]@[^\s@.]+\.[^\s.]", rf"(^|{BEFORE_EMAIL}){EMAIL}", r"\1(e-mail)"),
    (SPELT_EMAIL_SIGN, rf"(^|{BEFORE_EMAIL}){SPELT_EMAIL}", r"\1(e-mail)"),
]
_FEW_BYTES = 50_000
_ASCII_MEMBERS = {r"\pL": "A-Za-z", r"\pM": "", r"\pN": "0-9"}
_ANY_SIGN = "|".join([_BARE_SIGN, *(sign for sign, _, _ in _REWRITES)])
# Words of the press in the supported languages. Short ones count only as words of their own.
_NEWS = (
    r"(?i:news(?:$|[^o])|haber(?:$|[^dm])|gazet|noticias|notizie|nachrichten|nieuws|nyheter|zeitung"
    r"|новости|breaking(?:$|[^b])|son_?dakika|reuters|tribune|headlines)"
    r"|(?i:(?:^|[^\pL])(?:tv|fm|radio|radyo|press|ajans[\pL]*|bbc|cnn|nbc|cbs|npr)(?:$|[^\pL]))"
    r"|[a-z\d](?:TV|FM|Radio|Press)$|^(?i:bbc|cnn|nbc|cbs|nytimes)"
)


class Pseudonyms:
    def __init__(self, key: bytes) -> None:
        self._keyed = blake2b(key=key, digest_size=8)

    def __call__(self, accounts: pa.Array | Sequence[str]) -> pa.Array:
        """`@Alice` and `alice` get the same pseudonym. Null stays null."""
        coded = pc.dictionary_encode(pa.array(accounts, pa.string()))
        names = pc.utf8_lower(pc.utf8_ltrim(coded.dictionary, "@")).cast(pa.binary())
        pseudonyms = []
        for name in names.to_pylist():
            digest = self._keyed.copy()
            digest.update(name)
            pseudonyms.append("u" + digest.hexdigest())
        return pa.array(pseudonyms, pa.string()).take(coded.indices)


def looks_like_news(names: pa.Array) -> np.ndarray:
    coded = pc.dictionary_encode(names)
    found = pc.match_substring_regex(coded.dictionary, _narrowed(_NEWS, coded.dictionary))
    return flags(found.take(coded.indices))


def mask_mentions(texts: pa.Array) -> tuple[pa.Array, pa.ListArray]:
    """The texts without handles or e-mail addresses, and the handles that each one held."""
    unusual = pc.match_substring_regex(texts, _ANY_SIGN)
    texts = changed_where(texts, unusual, _rewritten)
    # Marked and then split, a text alternates between its own words and a handle.
    marked = _replaced(texts, "@", MENTION, "\0\\0\0")
    parts = pc.split_pattern(marked, "\0")
    offsets = parts.offsets.to_numpy()
    place = np.arange(offsets[-1]) - np.repeat(offsets[:-1], np.diff(offsets))
    is_handle = pa.array(place % 2 == 1)
    handle_offsets = ((offsets - np.arange(len(offsets))) // 2).astype(np.int32)
    masked = pa.ListArray.from_arrays(parts.offsets, pc.if_else(is_handle, MASK, parts.values))
    handles = pa.ListArray.from_arrays(handle_offsets, parts.values.filter(is_handle))
    return changed_where(pc.binary_join(masked, ""), unusual, _without_bare_handles), handles


def mask_marked(texts: pa.Array) -> pa.Array:
    """Mask texts in which a format has marked its own mentions, and may have missed others."""
    return pc.replace_substring(mask_mentions(texts)[0], HANDLE_END, "")


def distinct_ties(ties: pa.ListArray, reply_to: pa.Array) -> pa.ListArray:
    """Each post's mentioned and replied-to accounts, once each."""
    replies = np.flatnonzero(flags(reply_to.is_valid()))
    post = np.concatenate([pc.list_parent_indices(ties).to_numpy(), replies])
    accounts = pc.dictionary_encode(pa.concat_arrays([ties.flatten(), reply_to.drop_null()]))
    post, account = distinct_pairs(post, accounts.indices.to_numpy())
    offsets = np.searchsorted(post, np.arange(len(ties) + 1)).astype(np.int32)
    return pa.ListArray.from_arrays(offsets, accounts.dictionary.take(account))


def _rewritten(texts: pa.Array) -> pa.Array:
    for sign, pattern, replacement in _REWRITES:
        texts = _replaced(texts, sign, pattern, replacement)
    return texts


def _without_bare_handles(texts: pa.Array) -> pa.Array:
    return _replaced(texts, _BARE_SIGN, rf"(^|[^\w/.À-ɏ-]){BARE_HANDLE}", rf"\1{MASK}")


def _replaced(texts: pa.Array, sign: str, pattern: str, replacement: str) -> pa.Array:
    return changed_where(
        texts,
        pc.match_substring_regex(texts, sign),
        lambda subset: pc.replace_substring_regex(subset, _narrowed(pattern, subset), replacement),
    )


def _narrowed(pattern: str, texts: pa.Array) -> str:
    """The pattern with its bracketed Unicode classes cut down to the characters in a few `texts`.

    Arrow compiles a pattern at each call, and whole classes cost more than a small file's posts.
    """
    if texts.nbytes > _FEW_BYTES:
        return pattern
    present = "".join(sorted(c for c in set("".join(texts.drop_null().to_pylist())) if c > "\x7f"))
    for name, members in _ASCII_MEMBERS.items():
        pattern = pattern.replace(name, members + "".join(regex.findall(name, present)))
    return pattern
