"""Select the store's posts by period and by area."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from chatterscope.errors import UserError
from chatterscope.posts.buckets import ALWAYS, Span
from chatterscope.posts.store import Posts, Store
from chatterscope.space.outline import Outline

if TYPE_CHECKING:
    from chatterscope.settings import Area, Period

_POINTS_TO_JUDGE = 1_000_000


@dataclass(frozen=True)
class Selection:
    """The posts of a period, with a point inside `outline` if there is one.

    Each pass over it reads the store again, a shard at a time.
    """

    store: Store
    span: Span = ALWAYS
    outline: Outline | None = None

    @classmethod
    def of(
        cls, store: Store, timezone: str, area: "Area | None", period: "Period | None" = None
    ) -> "Selection":
        """Within both the area's own days and those of `period`."""
        span = period.span(timezone) if period else ALWAYS
        if area is None:
            return cls(store, span)
        return cls(store, span.within(area.span(timezone)), Outline.of_area(area))

    def during(self, span: Span) -> "Selection":
        return replace(self, span=self.span.within(span))

    def __iter__(self) -> Iterator[Posts]:
        for posts in self.store.scan(self.span):
            if len(posts := self.inside(posts)):
                yield posts

    def inside(self, posts: Posts) -> Posts:
        if self.outline is None:
            return posts
        return posts.keep(self.outline.contains(posts["lon"], posts["lat"]))

    def count(self) -> int:
        return sum(map(len, self))

    def require_posts(self, area_name: str) -> None:
        """An empty area is an error that names its cause."""
        if next(iter(self), None) is None:
            raise UserError(f"The area {area_name} holds no posts: {self._why_empty()}.")

    def _why_empty(self) -> str:
        if next(self.store.scan(self.span), None) is None or self.outline is None:
            return "no post falls between its start and end"
        if next(iter(replace(self, span=ALWAYS)), None) is not None:
            return "none of the posts inside it falls between its start and end"
        lon = lat = np.zeros(0)
        for posts in self.store.scan():
            located = posts.keep(~np.isnan(posts["lon"]))
            lon, lat = np.append(lon, located["lon"]), np.append(lat, located["lat"])
            if len(lon) >= _POINTS_TO_JUDGE:
                break
        if not len(lon):
            return (
                "no post has a point (coordinates), and a tagged place does not count as one. "
                "For a table, name its `lat` and `lon` in the input's `columns`"
            )
        if self.outline.contains(lat, lon).any():
            return "latitude and longitude look swapped. A box is west, south, east, north"
        (west, east), (south, north) = (np.percentile(axis, [5, 95]) for axis in (lon, lat))
        box = f"[{west:.1f}, {south:.1f}, {east:.1f}, {north:.1f}]"
        return f"most points lie elsewhere, within {box}"
