"""Twitter API v2: pages, stream lines, and tweets flattened by twarc."""

from typing import Any

from chatterscope.dumps.formats.base import Box, Id, Part, Point, Post, Record, pair
from chatterscope.dumps.formats.mentions import marked_names


class User(Part):
    id: Id | None = None
    username: str | None = None
    name: str | None = None
    protected: bool | None = None


class Entities(Part):
    mentions: list[User] = []


class Outline(Part):
    bbox: Box | None = None


class Geo(Part):
    """A tweet's `geo`, or a place among a page's `includes`."""

    id: str | None = None
    place_id: str | None = None
    coordinates: Point | None = None
    geo: Outline | None = None


class Note(Part):
    text: str
    entities: Entities | None = None


class Reference(Part):
    id: Id | None = None
    type: str | None = None
    text: str | None = None
    note_tweet: Note | None = None


class Tweet(Record):
    id: Id
    text: str
    created_at: str = ""
    author_id: Id | None = None
    author: User | None = None
    lang: str | None = None
    note_tweet: Note | None = None
    referenced_tweets: list[Reference] | None = None
    in_reply_to_user_id: Id | None = None
    entities: Entities | None = None
    geo: Geo | None = None

    def post(self, included: dict[tuple[type, Any], Any]) -> Post:
        author = self.author or included.get((User, self.author_id)) or User()
        geo = self.geo or Geo()
        outline = included.get((Geo, geo.place_id), geo).geo
        text = (self.note_tweet or self).text
        reposted = [tweet for tweet in self.referenced_tweets or () if tweet.type == "retweeted"]
        for original in reposted:
            original = included.get((Reference, original.id), original)
            text = (original.note_tweet or original).text or text
        entities = (self.note_tweet and self.note_tweet.entities) or self.entities or Entities()
        ties = [person.id or person.username for person in entities.mentions]
        return Post(
            self.id,
            self.created_at,
            text,
            self.author_id or author.id,
            author.username,
            author.name,
            self.lang,
            # A request may leave out `referenced_tweets`, and then only the text tells.
            bool(reposted) or (self.referenced_tweets is None and text.startswith("RT @")),
            [*ties, self.in_reply_to_user_id] if self.in_reply_to_user_id else ties,
            pair(geo.coordinates),
            outline.bbox if outline else None,
            private=bool(author.protected),
            marked=marked_names(text, (m.username for m in entities.mentions)) if ties else None,
        )


class FlatTweet(Tweet):
    edit_history_tweet_ids: list[Id] | None = None
    conversation_id: Id | None = None
    # A record with one of these is a table's row.
    lat: None = None
    latitude: None = None

    def __post_init__(self) -> None:
        marks = (self.author_id, self.conversation_id, self.edit_history_tweet_ids)
        if not (self.created_at and (any(marks) or self.referenced_tweets)):
            raise ValueError("no author_id or created_at")

    def posts(self) -> list[Post]:
        return [self.post({})]


class Includes(Part):
    users: list[User] = []
    places: list[Geo] = []
    tweets: list[Reference] = []  # context only: they were not collected


class Page(Record):
    data: list[Tweet] | Tweet
    includes: Includes | None = None

    def posts(self) -> list[Post]:
        extra = self.includes or Includes()
        items: list[User | Geo | Reference] = [*extra.users, *extra.places, *extra.tweets]
        included = {(type(item), item.id): item for item in items}
        tweets = self.data if isinstance(self.data, list) else [self.data]
        return [tweet.post(included) for tweet in tweets]


class EmptyPage(Record):
    data: None = None
    text: None = None
    errors: list[Any] | None = None
    meta: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        if not (self.errors or "result_count" in (self.meta or {})):
            raise ValueError("no data")
