"""Bluesky: Jetstream events, post views and feeds."""

from typing import Literal

from chatterscope.dumps.formats.base import Part, Post, Record

_KEY_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"


def _key_time(uri: str) -> str | None:
    """A record's key is the microsecond that it was made, and ten more bits, in base 32."""
    digits = [_KEY_DIGITS.find(digit) for digit in uri.rpartition("/")[2]]
    if len(digits) != 13 or -1 in digits:
        return None
    return str(sum(digit << 5 * place for place, digit in enumerate(reversed(digits))) >> 10)


class Feature(Part):
    did: str | None = None


class Facet(Part):
    features: list[Feature] = []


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
        )


class Author(Part, rename="camel"):
    did: str
    handle: str | None = None
    display_name: str | None = None


class Commit(Part):
    operation: str
    collection: str
    rkey: str
    record: Content | None = None


class Event(Record):
    did: str
    time_us: int
    kind: Literal["commit", "identity", "account", "sync"] = "commit"
    commit: Commit | None = None

    def posts(self) -> list[Post]:
        commit = self.commit
        if not (commit and commit.record and commit.collection == "app.bsky.feed.post"):
            return []
        uri = f"at://{self.did}/{commit.collection}/{commit.rkey}"
        return [commit.record.post(uri, Author(self.did), str(self.time_us))]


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
