"""Mastodon statuses, and the events of its WebSocket stream."""

import re

import msgspec

from chatterscope.dumps.formats.base import Deletion, Id, Part, Post, Record
from chatterscope.dumps.formats.mentions import HANDLE_END, MASK

LOCAL_ID = "/statuses/{}"  # all that a delete tells; the uri of a server's own status ends so
_PUBLIC = (None, "public", "unlisted")
_OTHER_EVENTS = re.compile(r"notification|conversation|announcement|filters_changed|encrypted_")
_MENTION_LINK = re.compile(
    r'@?<a\b[^<>]*\bclass="(?![^"]*hashtag)[^"<>]*\bmention\b[^<>]*>(?!#).{1,300}?</a>'
)


class Account(Part):
    acct: str
    display_name: str | None = None


class Status(Record):
    uri: str
    created_at: str
    content: str
    account: Account
    id: Id | None = None
    spoiler_text: str | None = None
    language: str | None = None
    visibility: str | None = None
    reblog: "Status | None" = None
    mentions: list[Account] | None = None

    def posts(self) -> list[Post]:
        status = self.reblog or self
        marked, links = status.content, 0
        if "mention" in marked:
            marked, links = _MENTION_LINK.subn(MASK + HANDLE_END, marked)
        return [
            Post(
                self.uri,
                self.created_at,
                status.plain(status.content),
                handle=self.account.acct,
                name=self.account.display_name,
                lang=status.language,
                repost=self.reblog is not None,
                ties=[account.acct for account in status.mentions or ()],
                private=self.visibility not in _PUBLIC or status.visibility not in _PUBLIC,
                marked=status.plain(marked) if links else None,
                alias=None if self.id is None else LOCAL_ID.format(self.id),
            )
        ]

    def plain(self, html: str) -> str:
        # Links and hashtags are split over inline tags, so only block tags part words.
        body = re.sub(r"<(?:br|/p|/li|/blockquote)\b[^<>]*>", "\n", html)
        return f"{self.spoiler_text or ''}\n{re.sub('<[^<>]*>', '', body)}".strip()


class StreamEvent(Record):
    event: str
    payload: Status | Id | None = None
    text: None = None  # a record with this is a table's row

    def __post_init__(self) -> None:
        if self.event in ("update", "status.update"):
            if not isinstance(self.payload, Status):
                self.payload = msgspec.json.decode(str(self.payload), type=Status)
        elif not (self.payload if self.event == "delete" else _OTHER_EVENTS.match(self.event)):
            raise ValueError("not an event of the stream")

    def posts(self) -> list[Post]:
        return self.payload.posts() if isinstance(self.payload, Status) else []

    def deletions(self) -> list[Deletion]:
        return [Deletion(LOCAL_ID.format(self.payload))] if self.event == "delete" else []
