"""Reddit comments and submissions."""

import re

from chatterscope.dumps.formats.base import Deletion, Post, Record

_GONE = ("[deleted]", "[removed]")
_TAKEN_DOWN = re.compile(r"\[ ?removed by (?:reddit|moderator)[^]]*\]", re.IGNORECASE)
_MENTION = re.compile(r"(?<![\w/])/?u/([\w-]+)")


class Item(Record):
    id: str
    created_utc: int | float | str
    author: str | None = None
    body: str | None = None
    title: str | None = None
    selftext: str | None = None
    crosspost_parent: str | None = None

    def __post_init__(self) -> None:
        if self.body is None and self.title is None:
            raise ValueError("no body or title")

    def posts(self) -> list[Post]:
        parts = () if self.is_gone() else (self.title, self.selftext, self.body)
        text = "\n".join(part for part in parts if part and part not in _GONE)
        return [
            Post(
                self.full_id(),
                str(self.created_utc),
                # Spelled as a handle, so that it is masked and becomes a tie.
                _MENTION.sub(lambda match: "@" + match[1].replace("-", "_"), text),
                handle=None if self.author in _GONE else self.author,
                repost=self.crosspost_parent is not None,
            )
        ]

    def deletions(self) -> list[Deletion]:
        return [Deletion(self.full_id())] * self.is_gone()

    def is_gone(self) -> bool:
        """It stays as a post without words, and withdraws any copy that still has them."""
        words = (self.body if self.title is None else self.title) or ""
        return words in (*_GONE, "[deleted by user]") or bool(_TAKEN_DOWN.fullmatch(words))

    def full_id(self) -> str:
        return ("t1_" if self.title is None else "t3_") + self.id
