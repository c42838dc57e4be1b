"""Find the format that claims a record."""

from collections.abc import Sequence
from typing import Any

import msgspec

from chatterscope.dumps.formats import (
    bluesky,
    gnip,
    mastodon,
    reddit,
    snscrape,
    twitter_v1,
    twitter_v2,
)
from chatterscope.dumps.formats.base import Post, Record

FORMATS: list[type[Record]] = [
    twitter_v1.Tweet,
    twitter_v1.Notice,
    twitter_v1.ArchivedTweet,
    twitter_v1.SearchPage,
    twitter_v2.Page,
    twitter_v2.FlatTweet,
    twitter_v2.EmptyPage,
    gnip.Activity,
    snscrape.Tweet,
    bluesky.Event,
    bluesky.PostView,
    bluesky.FeedItem,
    bluesky.Feed,
    bluesky.SearchPage,
    mastodon.Status,
    reddit.Item,
]


class Formats:
    """Decodes one file's records, trying first the formats that the file has shown so far."""

    def __init__(self) -> None:
        self.seen: dict[type[Record], msgspec.json.Decoder[Record]] = {}

    def decode(self, record: bytes) -> Sequence[Post] | None:
        """The fast way, straight from bytes. None leaves the record to `convert`."""
        for decoder in self.seen.values():
            try:
                return decoder.decode(record).posts()
            except (ValueError, RecursionError):
                continue
        return None

    def convert(self, record: Any) -> Sequence[Post] | None:
        """A parsed record's posts, or None if no format claims it."""
        for candidate in FORMATS:
            try:
                posts = msgspec.convert(record, candidate).posts()
            except ValueError:
                continue
            self.seen.setdefault(candidate, msgspec.json.Decoder(candidate))
            return posts
        return None

    def fault(self, record: Any) -> str:
        """Why a record does not fit the format of those before it."""
        try:
            msgspec.convert(record, next(iter(self.seen))).posts()
        except ValueError as error:
            return f"not a post: {error}"
        return "not a post"
