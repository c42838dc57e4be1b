"""Mastodon statuses."""

import re

from chatterscope.dumps.formats.base import Part, Post, Record


class Account(Part):
    acct: str
    display_name: str | None = None


class Status(Record):
    uri: str
    created_at: str
    content: str
    account: Account
    spoiler_text: str | None = None
    language: str | None = None
    reblog: "Status | None" = None
    mentions: list[Account] | None = None

    def posts(self) -> list[Post]:
        status = self.reblog or self
        # Links and hashtags are split over inline tags, so only block tags part words.
        body = re.sub(r"<(?:br|/p|/li|/blockquote)\b[^<>]*>", "\n", status.content)
        return [
            Post(
                self.uri,
                self.created_at,
                f"{status.spoiler_text or ''}\n{re.sub('<[^<>]*>', '', body)}".strip(),
                handle=self.account.acct,
                name=self.account.display_name,
                lang=status.language,
                repost=self.reblog is not None,
                ties=[account.acct for account in status.mentions or ()],
            )
        ]
