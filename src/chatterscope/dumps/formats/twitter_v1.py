"""Twitter API v1.1: the stream, its notices, search pages and a user's own archive."""

from typing import Annotated, Any

from msgspec import Meta

from chatterscope.dumps.formats.base import (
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

# An archive names no author, but all of it is one person's: maps must not count it as a crowd.
_ARCHIVE_OWNER = "the owner of an archive"


class User(Part):
    id_str: str | None = None
    id: Id | None = None
    screen_name: str | None = None
    name: str | None = None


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


class Tweet(Content, kw_only=True):
    created_at: Annotated[str, Meta(pattern=r"^\w{3} \w{3} |^\d{4}-")]
    id_str: str | None = None
    id: Id | float | None = None
    user: User | None = None
    lang: str | None = None
    retweeted_status: Content | None = None
    in_reply_to_user_id_str: str | None = None
    entities: Entities | None = None
    coordinates: Point | list[Number] | None = None
    geo: Point | list[Number] | None = None
    place: Place | None = None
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
            )
        ]


class ArchivedTweet(Record):
    tweet: Tweet

    def posts(self) -> list[Post]:
        [post] = self.tweet.posts()
        post.author = post.author or _ARCHIVE_OWNER
        return [post]


class SearchPage(Record):
    statuses: list[Tweet]

    def posts(self) -> list[Post]:
        return [post for tweet in self.statuses for post in tweet.posts()]


class Notice(Record, forbid_unknown_fields=True):
    delete: Any = None
    limit: Any = None
    scrub_geo: Any = None
    status_withheld: Any = None
    user_withheld: Any = None
    disconnect: Any = None
    warning: Any = None
    info: Any = None  # Gnip's

    def __post_init__(self) -> None:
        if not any(getattr(self, name) for name in self.__struct_fields__):
            raise ValueError("an empty record")
