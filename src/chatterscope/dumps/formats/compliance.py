"""Twitter's notices of deleted posts and accounts, as v1.1, v2 and Gnip spell them."""

from typing import Any

from chatterscope.dumps.formats.base import Deletion, Id, Part, Record

# Whether each event brings an account back.
_RESTORES = {
    **dict.fromkeys(["user_delete", "user_suspend", "user_protect"], False),
    **dict.fromkeys(["user_undelete", "user_unsuspend", "user_unprotect"], True),
}


class Subject(Part):
    id_str: str | None = None
    id: Id | None = None
    user_id_str: str | None = None
    user_id: Id | None = None
    author_id: Id | None = None


class Event(Subject):
    status: Subject | None = None  # v1.1
    tweet: Subject | None = None  # v2
    user: Subject | None = None
    timestamp_ms: Id | None = None
    event_at: str | None = None


class Notice(Record, forbid_unknown_fields=True):
    delete: Event | None = None
    user_delete: Event | None = None
    user_undelete: Event | None = None
    user_suspend: Event | None = None
    user_unsuspend: Event | None = None
    user_protect: Event | None = None
    user_unprotect: Event | None = None
    limit: Any = None
    scrub_geo: Any = None
    status_withheld: Any = None
    user_withheld: Any = None
    withheld: Any = None
    drop: Any = None
    undrop: Any = None
    tweet_edit: Any = None
    user_profile_modification: Any = None
    disconnect: Any = None
    warning: Any = None
    info: Any = None  # Gnip's

    def __post_init__(self) -> None:
        if not any(getattr(self, name) for name in self.__struct_fields__):
            raise ValueError("an empty record")

    def deletions(self) -> list[Deletion]:
        if event := self.delete:
            post = event.status or event.tweet or Subject()  # a like can be deleted too
            id, author = post.id_str or post.id, post.user_id_str or post.user_id or post.author_id
            return [Deletion(id, author, event.timestamp_ms or event.event_at)] if id else []
        found = []
        for name, restored in _RESTORES.items():
            if event := getattr(self, name):
                user, time = event.user or event, event.timestamp_ms or event.event_at
                found.append(Deletion(None, user.id_str or user.id, time, restored))
        return found


class StreamNotice(Record):
    data: Notice

    def deletions(self) -> list[Deletion]:
        return self.data.deletions()


class Tagged(Part):
    id: str = ""

    def number(self) -> str:
        """`7` for `id:twitter.com:7` or `tag:search.twitter.com,2012:user/7`."""
        return self.id.rpartition(":")[2].rpartition("/")[2]


class GnipNotice(Record, rename="camel"):
    verb: str
    object: Tagged
    actor: Tagged | None = None
    timestamp_ms: Id | None = None

    def __post_init__(self) -> None:
        if self.verb in ("post", "share"):
            raise ValueError("a post")

    def deletions(self) -> list[Deletion]:
        number, time = self.object.number(), self.timestamp_ms
        if self.verb == "delete" and number:
            return [Deletion(number, self.actor.number() if self.actor else None, time)]
        return (
            [Deletion(None, number, time, _RESTORES[self.verb])] if self.verb in _RESTORES else []
        )
