"""Twitter API v1.1: the stream, its notices, search pages and a user's own archive."""

from typing import Annotated

from msgspec import Meta

from chatterscope.dumps.formats.base import (
    Deletion,
    Id,
    Number,
    Part,
    Point,
    Polygon,
    Post,
    Record,
    bounds,
    pair,
    swapped,
)
from chatterscope.dumps.formats.mentions import marked_names

# An archive names no author, but all of it is one person's: maps must not count it as a crowd.
_ARCHIVE_OWNER = "the owner of an archive"


class User(Part):
    id_str: str | None = None
    id: Id | None = None
    screen_name: str | None = None
    name: str | None = None
    protected: bool | None = None


class Protection(Part):
    protected: bool | None = None


class Entities(Part):
    user_mentions: list[User] | None = None


class Extended(Part):
    full_text: str | None = None
    entities: Entities | None = None


class Place(Part):
    bounding_box: Polygon | None = None


class Content(Record, kw_only=True):
    text: str | None = None
    full_text: str | None = None
    extended_tweet: Extended | None = None

    def whole_text(self) -> str | None:
        extended = self.extended_tweet and self.extended_tweet.full_text
        return extended or self.full_text or self.text


class Original(Content, kw_only=True):
    user: Protection | Id | None = None

    def is_protected(self) -> bool:
        return isinstance(self.user, Protection) and bool(self.user.protected)


class Tweet(Content, kw_only=True):
    created_at: Annotated[str, Meta(pattern=r"^\w{3} \w{3} |^\d{4}-")]
    id_str: str | None = None
    id: Id | float | None = None
    user: User | None = None
    lang: str | None = None
    retweeted_status: Original | None = None
    in_reply_to_user_id_str: str | None = None
    entities: Entities | None = None
    coordinates: Point | list[Number] | None = None
    geo: Point | list[Number] | None = None
    place: Place | None = None
    deleted_at: str | None = None  # in an archive's deleted-tweets.js
    # A record with one of these is a v2 tweet or a table's row.
    author_id: None = None
    edit_history_tweet_ids: None = None
    lat: None = None
    latitude: None = None

    def __post_init__(self) -> None:
        if self.whole_text() is None:
            raise ValueError("no text")
        if not (self.user or (self.id_str and (self.entities or self.created_at[0].isalpha()))):
            raise ValueError("no user")

    def posts(self) -> list[Post]:
        if self.deleted_at:
            return []
        user = self.user or User()
        entities = (self.extended_tweet and self.extended_tweet.entities) or self.entities
        mentions = (entities and entities.user_mentions) or ()
        ties = [person.id_str or person.id or person.screen_name for person in mentions]
        if self.in_reply_to_user_id_str:
            ties.append(self.in_reply_to_user_id_str)
        original = self.retweeted_status
        text = (original and original.whole_text()) or self.whole_text() or ""
        return [
            Post(
                self.id_str or (None if self.id is None else str(self.id)),
                self.created_at,
                text,
                user.id_str or user.id,
                user.screen_name,
                user.name,
                self.lang,
                original is not None or (self.user is None and text.startswith("RT @")),
                ties,
                pair(self.coordinates) or swapped(self.geo),
                bounds(self.place.bounding_box) if self.place else None,
                private=bool(user.protected or (original and original.is_protected())),
                marked=marked_names(text, (m.screen_name for m in mentions)) if mentions else None,
            )
        ]

    def deletions(self) -> list[Deletion]:
        return [Deletion(self.id_str, time=self.deleted_at)]


class ArchivedTweet(Record):
    tweet: Tweet

    def posts(self) -> list[Post]:
        posts = self.tweet.posts()
        for post in posts:
            post.author = post.author or _ARCHIVE_OWNER
        return posts

    def deletions(self) -> list[Deletion]:
        return self.tweet.deletions()


class SearchPage(Record):
    statuses: list[Tweet]

    def posts(self) -> list[Post]:
        return [post for tweet in self.statuses for post in tweet.posts()]
