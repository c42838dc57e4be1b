"""snscrape's tweets."""

from chatterscope.dumps.formats.base import Id, Part, Post, Record
from chatterscope.dumps.formats.mentions import marked_names


class User(Part):
    id: Id | None = None
    username: str | None = None
    displayname: str | None = None
    protected: bool | None = None


class Coordinates(Part):
    longitude: float
    latitude: float


class Content(Record, kw_only=True, rename="camel"):
    raw_content: str | None = None
    content: str | None = None


class Tweet(Content, kw_only=True, rename="camel"):
    id: Id
    date: str
    user: User
    lang: str | None = None
    retweeted_tweet: Content | None = None
    in_reply_to_user: User | None = None
    mentioned_users: list[User] | None = None
    coordinates: Coordinates | None = None
    place: Part | None = None

    def __post_init__(self) -> None:
        if self.raw_content is None and self.content is None:
            raise ValueError("no text")

    def posts(self) -> list[Post]:
        content = self.retweeted_tweet or self
        people = [*(self.mentioned_users or ()), self.in_reply_to_user]
        # Beside a place, `coordinates` may be a corner of its box, and nothing says which.
        point = self.coordinates if self.place is None else None
        text = content.raw_content or content.content or ""
        return [
            Post(
                self.id,
                self.date,
                text,
                self.user.id,
                self.user.username,
                self.user.displayname,
                self.lang,
                self.retweeted_tweet is not None,
                [person.id or person.username for person in people if person],
                (point.longitude, point.latitude) if point else None,
                private=bool(self.user.protected),
                marked=marked_names(text, (person.username for person in people if person)),
            )
        ]
