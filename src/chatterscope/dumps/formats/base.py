"""What every JSON format is read into."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

Id = str | int
Number = float | str
Box = tuple[float, float, float, float]


class Post(Struct, gc=False):
    id: Id | None
    time: str
    text: str
    author: Id | None = None
    handle: str | None = None
    name: str | None = None
    lang: str | None = None
    repost: bool = False
    ties: Sequence[Id | None] = ()  # when empty, the handles in the text stand in
    point: Sequence[Number] | None = None  # lon, lat
    box: Box | None = None
    server_time: str | None = None  # stands in for a `time` that the author's device got wrong
    private: bool = False  # meant for followers or addressees only
    marked: str | None = None  # `text` with the platform's own mentions marked, if that adds any
    alias: str | None = None  # what a deletion calls this post, if not `id`


class Deletion(Struct, gc=False):
    id: Id | None  # None for all of an account
    author: Id | None = None
    time: Id | None = None
    restored: bool = False


class Part(Struct, gc=False):
    """A piece of a record. Fields that it does not name are skipped without being parsed."""


class Record(Part):
    """A format claims a record when the record has the format's required fields."""

    def posts(self) -> Sequence[Post]:
        """The posts in this record. A record without any is a notice."""
        return ()

    def deletions(self) -> Sequence[Deletion]:
        """What a notice withdraws or restores."""
        return ()


class Point(Part):
    coordinates: list[Number] | None = None


class Polygon(Part):
    coordinates: list[Any] | None = None


def pair(point: Point | list[Number] | None) -> list[Number] | None:
    return point.coordinates if isinstance(point, Point) else point


def swapped(point: Point | list[Number] | None) -> list[Number] | None:
    return (pair(point) or [])[::-1] or None


def bounds(shape: Polygon | None) -> Box | None:
    numbers = _flat(shape.coordinates) if shape else []
    lons, lats = numbers[::2], numbers[1::2]
    return (min(lons), min(lats), max(lons), max(lats)) if lats else None


def _flat(nested: object) -> list[float]:
    if isinstance(nested, list):
        return [number for item in nested for number in _flat(item)]
    return [float(nested)] if isinstance(nested, int | float | str) else []
