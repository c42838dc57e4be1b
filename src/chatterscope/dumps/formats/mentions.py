"""Mark the mentions that a platform itself points out, for `accounts.mask_mentions` to replace."""

import re
from collections.abc import Iterable

from chatterscope.posts.patterns import TOP_LEVEL

MASK = "@user"
HANDLE_END = "\ufdd0"  # a noncharacter: it stops the pattern for handles, and is then removed

_RUNS_ON = re.compile(r"@(\w+)(?=[.-]+\w)", re.ASCII)
# A platform may know only the start of another's handle, as Twitter does of `@dr.jane.co.uk`.
_REST_OF_HANDLE = re.compile(rf"[\w.-]*(?:@[\w-]+\.\w|\.(?:{TOP_LEVEL})\b)")
_WORD_CHARACTER = re.compile(r"[0-9A-Za-z_@]")


def marked_names(text: str, handles: Iterable[str | None]) -> str | None:
    """A tweet with its mentions marked, if a pattern alone would take `@cdc-led` for one handle.

    The entities' names serve better than their indices, which count in several ways by exporter
    and do not fit the whole text of a repost.
    """
    if not _RUNS_ON.search(text):
        return None
    known = {handle.lower() for handle in handles if handle}
    found = (match for match in _RUNS_ON.finditer(text) if match[1].lower() in known)
    return marked_spans(text, [match.span() for match in found])


def marked_bytes(text: str, spans: Iterable[tuple[int, int]]) -> str | None:
    """The same for ranges of UTF-8 bytes. The author's software sets them, so they are checked."""
    data, sound = text.encode(), []
    for start, end in spans:
        try:
            before, inside = data[:start].decode(), data[start:end].decode()
        except UnicodeDecodeError:
            continue
        first, last = len(before), len(before) + len(inside)
        whole = not _WORD_CHARACTER.search(before[-1:] + text[last : last + 1])
        if 0 <= start < end <= len(data) and whole and "@" not in inside[1:]:
            sound.append((first, last))
    return marked_spans(text, sound)


def marked_spans(text: str, spans: Iterable[tuple[int, int]]) -> str | None:
    pieces, done = [], 0
    for start, end in sorted(spans):
        if start >= done:
            ended = not _REST_OF_HANDLE.match(text, end, end + 300)
            pieces += [text[done:start], MASK, HANDLE_END * ended]
            done = end
    return "".join([*pieces, text[done:]]) if pieces else None
