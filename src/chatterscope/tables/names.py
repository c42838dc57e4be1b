"""File names for users' text."""

import unicodedata
from collections.abc import Sequence
from hashlib import blake2b

import regex

_MAX_BYTES = 120


def file_names(texts: Sequence[str]) -> dict[str, str]:
    """`times-square` for `Times Square`, in any script. A name that collides gets a suffix."""
    names: dict[str, str] = {}
    for text in texts:
        words = regex.findall(r"[\pL\pM\pN]+", unicodedata.normalize("NFC", text).lower())
        name = "-".join(words).encode()[:_MAX_BYTES].decode(errors="ignore")
        if not name or name in names.values():
            name = f"{name or 'x'}-{blake2b(text.encode(), digest_size=3).hexdigest()}"
        names.setdefault(text, name)
    return names
