"""Find the format that claims a record."""

from collections.abc import Sequence
from typing import Any

import msgspec

from chatterscope.dumps.formats import (
    bluesky,
    compliance,
    gnip,
    mastodon,
    reddit,
    snscrape,
    twitter_v1,
    twitter_v2,
)
from chatterscope.dumps.formats.base import Deletion, Post, Record

FORMATS: list[type[Record]] = [
    twitter_v1.Tweet,
    compliance.Notice,
    twitter_v1.ArchivedTweet,
    twitter_v1.SearchPage,
    twitter_v2.Page,
    twitter_v2.FlatTweet,
    twitter_v2.EmptyPage,
    compliance.StreamNotice,
    gnip.Activity,
    compliance.GnipNotice,
    snscrape.Tweet,
    bluesky.Event,
    bluesky.Frame,
    bluesky.PostView,
    bluesky.FeedItem,
    bluesky.Feed,
    bluesky.SearchPage,
    mastodon.Status,
    mastodon.StreamEvent,
    reddit.Item,
]


class Formats:
    """Decodes one file's records, trying first the formats that the file has shown so far."""

    def __init__(self) -> None:
        self.seen: dict[type[Record], msgspec.json.Decoder[Record]] = {}
        self.deletions: list[Deletion] = []  # from the notices so far, for the caller to take

    def decode(self, record: bytes) -> Sequence[Post] | None:
        """The fast way, straight from bytes. None leaves the record to `convert`."""
        for decoder in self.seen.values():
            try:
                return self._posts(decoder.decode(record))
            except (ValueError, RecursionError):
                continue
        return None

    def convert(self, record: Any) -> Sequence[Post] | None:
        """A parsed record's posts, or None if no format claims it."""
        for candidate in FORMATS:
            try:
                posts = self._posts(msgspec.convert(record, candidate))
            except ValueError:
                continue
            self.seen.setdefault(candidate, msgspec.json.Decoder(candidate))
            return posts
        return None

    def _posts(self, record: Record) -> Sequence[Post]:
        posts = record.posts()
        if not posts or not posts[0].text:
            self.deletions += [found for found in record.deletions() if found.id or found.author]
        return posts

    def fault(self, record: Any) -> str:
        """Why a record does not fit the format of those before it."""
        try:
            msgspec.convert(record, next(iter(self.seen))).posts()
        except ValueError as error:
            return f"not a post: {error}"
        return "not a post"
