"""Bluesky: Jetstream events, post views and feeds."""

from typing import Literal

from chatterscope.dumps.formats.base import Deletion, Part, Post, Record
from chatterscope.dumps.formats.mentions import marked_bytes

_POSTS = "app.bsky.feed.post"
_SERVER_TROUBLE = ("desynchronized", "throttled")  # inactive, but nothing was withdrawn
_KEY_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"


def _key_time(uri: str) -> str | None:
    """A record's key is the microsecond that it was made, and ten more bits, in base 32."""
    digits = [_KEY_DIGITS.find(digit) for digit in uri.rpartition("/")[2]]
    if len(digits) != 13 or -1 in digits:
        return None
    return str(sum(digit << 5 * place for place, digit in enumerate(reversed(digits))) >> 10)


class Feature(Part):
    did: str | None = None


class Span(Part, rename="camel"):
    byte_start: int | None = None
    byte_end: int | None = None


class Facet(Part):
    features: list[Feature] = []
    index: Span | None = None


class Target(Part):
    uri: str


class Reply(Part):
    parent: Target


class Content(Part, rename="camel"):
    text: str = ""
    created_at: str = ""
    langs: list[str] | None = None
    facets: list[Facet] | None = None
    reply: Reply | None = None

    def post(self, uri: str, author: "Author", server_time: str | None) -> Post:
        ties = [item.did for facet in self.facets or () for item in facet.features if item.did]
        marked = marked_bytes(self.text, self.mention_spans()) if ties else None
        if self.reply:
            ties.append(self.reply.parent.uri.removeprefix("at://").partition("/")[0])
        return Post(
            uri,
            self.created_at,
            self.text,
            author.did,
            author.handle,
            author.display_name,
            self.langs[0] if self.langs else None,
            ties=ties,
            server_time=server_time,
            marked=marked,
        )

    def mention_spans(self) -> list[tuple[int, int]]:
        return [
            (facet.index.byte_start or 0, facet.index.byte_end or 0)
            for facet in self.facets or ()
            if facet.index and any(feature.did for feature in facet.features)
        ]


class Author(Part, rename="camel"):
    did: str
    handle: str | None = None
    display_name: str | None = None


class Commit(Part):
    operation: str
    collection: str
    rkey: str
    record: Content | None = None

    def posts(self, did: str, time: int | str) -> list[Post]:
        if not self.record or self.collection != _POSTS:
            return []
        return [self.record.post(f"at://{did}/{_POSTS}/{self.rkey}", Author(did), str(time))]

    def deletions(self, did: str, time: int | str) -> list[Deletion]:
        if self.operation != "delete" or self.collection != _POSTS:
            return []
        return [Deletion(f"at://{did}/{_POSTS}/{self.rkey}", did, time)]


class Account(Part):
    active: bool | None = None
    status: str | None = None

    def deletions(self, did: str, time: int | str) -> list[Deletion]:
        if self.active is None or self.status in _SERVER_TROUBLE:
            return []
        return [Deletion(None, did, time, restored=self.active)]


class Event(Record):
    did: str
    time_us: int
    kind: Literal["commit", "identity", "account", "sync"] = "commit"
    commit: Commit | None = None
    account: Account | None = None

    def posts(self) -> list[Post]:
        return self.commit.posts(self.did, self.time_us) if self.commit else []

    def deletions(self) -> list[Deletion]:
        change = self.commit or self.account
        return change.deletions(self.did, self.time_us) if change else []


class Payload(Commit, kw_only=True):
    did: str
    time: str
    seq: int
    operation: str = ""
    collection: str = ""
    rkey: str = ""
    account: Account | None = None


class Frame(Record):
    """An event on Jetstream's second wire."""

    payload: Payload

    def posts(self) -> list[Post]:
        return self.payload.posts(self.payload.did, self.payload.time)

    def deletions(self) -> list[Deletion]:
        event = self.payload
        return (event.account or event).deletions(event.did, event.time)


class PostView(Record, rename="camel"):
    uri: str
    author: Author
    record: Content
    indexed_at: str | None = None

    def posts(self) -> list[Post]:
        indexed = self.indexed_at if (self.indexed_at or "") > "2000" else _key_time(self.uri)
        return [self.record.post(self.uri, self.author, indexed)]


class Reason(Part, rename={"type": "$type"}):
    type: str = ""


class FeedItem(Record):
    post: PostView
    reason: Reason | None = None

    def posts(self) -> list[Post]:
        [post] = self.post.posts()
        post.repost = self.reason is not None and self.reason.type.endswith("reasonRepost")
        return [post]


class Feed(Record):
    feed: list[FeedItem]

    def posts(self) -> list[Post]:
        return [post for item in self.feed for post in item.posts()]


class SearchPage(Record, rename={"views": "posts"}):
    views: list[PostView]

    def posts(self) -> list[Post]:
        return [post for view in self.views for post in view.posts()]
