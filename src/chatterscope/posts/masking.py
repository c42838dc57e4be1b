"""The one step that every text goes through before it is shared."""

from functools import cache

import pyarrow as pa
import regex

from chatterscope.posts import patterns, whereabouts

CUT = "[…]"
MAX_LENGTH = 400
_READ_LENGTH = 3 * MAX_LENGTH  # bounds the work on a very long text

_MAILBOX_START = rf"(?<=^|{patterns.BEFORE_EMAIL})"
# After a missing space, `.it` or `.me` is most often the next sentence, so those need a path.
_DOMAIN = (
    r"(?<![A-Za-z0-9@.-])(?:[A-Za-z0-9][A-Za-z0-9-]{0,62}\.){1,5}"
    rf"(?:{patterns.TOP_LEVEL}|COM|ORG|NET|Com|de|es|se)(?![A-Za-z0-9-])(?:\.[a-z]{{2}}\b)?"
)
_MARKS = regex.compile(rf"{regex.escape(CUT)}(?:[ ,;]*{regex.escape(CUT)})+")
_INVISIBLE = regex.compile(r"[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")


def masked(texts: pa.Array | pa.ChunkedArray) -> list[str]:
    """Each text on one line of at most `MAX_LENGTH`, without what leads to a person, post or spot.

    A handle becomes `@user`, and `CUT` stands wherever anything else was taken out.
    """
    return [_masked(text or "") for text in texts.to_pylist()]


def _masked(text: str) -> str:
    text = regex.sub(r"[^\S\n]+", " ", _INVISIBLE.sub("", text)).strip()
    if len(text) > _READ_LENGTH:
        # The last word may be half of something that only whole would be recognised.
        text = regex.sub(r"(?r)[!-~]{1,100}(?: [\d(+][!-~]*)*\Z", "", text[:_READ_LENGTH]) + CUT
    for pattern in _compiled(*whereabouts.CHECK_INS):
        text = pattern.sub(CUT, text)
    text = " ".join(text.split())
    contacts, mention, rest = _steps()
    text = mention.sub("@user", contacts.sub(CUT, text))
    for pattern in rest:
        text = pattern.sub(CUT, text)
    return _shortened(_MARKS.sub(CUT, text))


def _shortened(text: str) -> str:
    if len(text) <= MAX_LENGTH:
        return text
    room = MAX_LENGTH - len(CUT) - 1
    space = text.rfind(" ", room - 30, room + 1)
    start = text[: room if space < 0 else space].rstrip(" […")
    return start if start.endswith(CUT) else f"{start} {CUT}"


@cache
def _compiled(*sources: str) -> list["regex.Pattern[str]"]:
    return [regex.compile(source) for source in sources]


@cache
def _steps() -> tuple["regex.Pattern[str]", "regex.Pattern[str]", list["regex.Pattern[str]"]]:
    """Links and addresses come before handles, as they may hold an `@`."""
    contacts, mention, *rest = _compiled(
        rf"{patterns.LINK}|{_MAILBOX_START}(?:{patterns.EMAIL}|{patterns.SPELT_EMAIL})",
        patterns.MENTION,
        rf"(?<![\w/.-]){patterns.BARE_HANDLE}|\bdid:(?:plc|web):[\w.:-]+",
        *whereabouts.COORDINATES,
        _DOMAIN,
        *whereabouts.ADDRESSES,
        *whereabouts.PHONES,
    )
    return contacts, mention, rest
