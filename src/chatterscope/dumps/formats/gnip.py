"""Gnip's activity streams."""

from chatterscope.dumps.formats.base import (
    Deletion,
    Part,
    Point,
    Polygon,
    Post,
    Record,
    bounds,
    swapped,
)
from chatterscope.dumps.formats.mentions import marked_names
from chatterscope.dumps.formats.twitter_v1 import Entities


class Actor(Part, rename="camel"):
    id: str
    preferred_username: str | None = None
    display_name: str | None = None


class Link(Part):
    link: str = ""


class Location(Part):
    geo: Polygon | None = None


class Content(Record, kw_only=True):
    body: str | None = None
    long_object: "Content | None" = None
    twitter_entities: Entities | None = None


class Activity(Content, kw_only=True, rename={"time": "postedTime", "reply_to": "inReplyTo"}):
    id: str
    time: str
    verb: str
    actor: Actor
    object: Content | None = None
    twitter_lang: str | None = None
    reply_to: Link | None = None
    geo: Point | None = None  # lat, lon, unlike `location`
    location: Location | None = None

    def posts(self) -> list[Post]:
        if self.verb not in ("post", "share"):
            return []
        content = self.object if self.verb == "share" and self.object else self
        content = content.long_object or content
        entities = content.twitter_entities or Entities()
        mentions = {(user.screen_name or "").lower(): user for user in entities.user_mentions or ()}
        ties = [user.id_str or user.id or handle for handle, user in mentions.items()]
        if self.reply_to:
            addressee = self.reply_to.link.partition("/status")[0].rpartition("/")[2].lower()
            ties += [addressee] * (addressee not in mentions)
        text = content.body or self.body or ""
        return [
            Post(
                self.id.rpartition(":")[2],
                self.time,
                text,
                self.actor.id.rpartition(":")[2],
                self.actor.preferred_username,
                self.actor.display_name,
                self.twitter_lang,
                self.verb == "share",
                ties,
                swapped(self.geo),
                bounds(self.location.geo) if self.location else None,
                marked=marked_names(text, mentions) if mentions else None,
            )
        ]

    def deletions(self) -> list[Deletion]:
        post, author = self.id.rpartition(":")[2], self.actor.id.rpartition(":")[2]
        return [Deletion(post, author)] if self.verb == "delete" else []
