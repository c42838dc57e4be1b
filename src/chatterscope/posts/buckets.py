"""A study's days and time buckets, counted from January 1970 so that older data renames none."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

DAY = 86_400
_EPOCH = datetime(1970, 1, 1)
_STEPS = {
    "hour": (_EPOCH, timedelta(hours=1)),
    "day": (_EPOCH, timedelta(days=1)),
    "week": (datetime(1970, 1, 5), timedelta(weeks=1)),
}
_STRAY_POSTS = 10
_STRAY_SHARE = 0.02
_STRAY_GAP = timedelta(60)


class Span(NamedTuple):
    """Seconds since 1970. The end is left out."""

    start: int = 0
    end: int = 2**40

    @classmethod
    def of_days(cls, first: date | None, last: date | None, timezone: str = "UTC") -> "Span":
        def midnight(day: date) -> int:
            return int(datetime.combine(day, time(), ZoneInfo(timezone)).timestamp())

        ends = last is not None and last < date.max
        return cls(
            midnight(first) if first else ALWAYS.start,
            midnight(last + timedelta(1)) if last and ends else ALWAYS.end,
        )

    def within(self, other: "Span") -> "Span":
        return Span(max(self.start, other.start), min(self.end, other.end))

    def meets(self, other: "Span") -> bool:
        return max(self.start, other.start) < min(self.end, other.end)


ALWAYS = Span()


@dataclass(frozen=True)
class BucketSize:
    """Buckets follow the clock of `timezone`, and are known by their number since 1970."""

    count: int
    unit: str  # hour, day, week, month or year
    timezone: str = "UTC"

    @classmethod
    def parse(cls, text: str, timezone: str = "UTC") -> "BucketSize":
        match = re.fullmatch(r"\s*([1-9]\d{0,2})?\s*(hour|day|week|month|year)s?\s*", text.lower())
        if not match:
            raise ValueError("write a number and hour(s), day(s), week(s), month(s) or year(s)")
        return cls(int(match[1] or 1), match[2], timezone)

    def __str__(self) -> str:
        return f"{self.count} {self.unit}{'s' * (self.count > 1)}"

    def at(self, second: int) -> int:
        """The bucket that holds a moment."""
        return self._number(datetime.fromtimestamp(second, ZoneInfo(self.timezone)))

    def named(self, name: str) -> int:
        return self._number(datetime.fromisoformat(name))

    def name(self, number: int) -> str:
        """Its first day, with the hour for buckets of hours: `2012-10-29T18`."""
        return self._start(number).strftime("%Y-%m-%dT%H" if self.unit == "hour" else "%Y-%m-%d")

    def span(self, number: int) -> Span:
        zone = ZoneInfo(self.timezone)
        start, end = (self._start(n).replace(tzinfo=zone).timestamp() for n in (number, number + 1))
        return Span(int(start), int(end))

    def _number(self, clock: datetime) -> int:
        if self.unit in _STEPS:
            origin, step = _STEPS[self.unit]
            return (clock.replace(tzinfo=None) - origin) // (step * self.count)
        return ((clock.year - 1970) * 12 + clock.month - 1) // self._months

    def _start(self, number: int) -> datetime:
        if self.unit in _STEPS:
            origin, step = _STEPS[self.unit]
            return origin + step * self.count * number
        year, month = divmod(number * self._months, 12)
        return datetime(1970 + year, month + 1, 1)

    @property
    def _months(self) -> int:
        return self.count * (12 if self.unit == "year" else 1)


def main_stretch(days: Mapping[str, int]) -> tuple[str, str]:
    """The first and last day of collection. A few posts far from all others do not count."""
    stretches: list[list[str]] = []
    for day in sorted(day for day, posts in days.items() if posts):
        if not stretches or _between(stretches[-1][-1], day) > _STRAY_GAP:
            stretches.append([])
        stretches[-1].append(day)
    ends = {stretch[0]: stretch[-1] for stretch in stretches}
    kept = without_strays({stretch[0]: sum(days[d] for d in stretch) for stretch in stretches})
    return kept[0], ends[kept[-1]]


def _between(day: str, later: str) -> timedelta:
    return date.fromisoformat(later) - date.fromisoformat(day)


def without_strays(posts: Mapping[str, int]) -> list[str]:
    """The periods in order, less those whose few posts are most likely wrongly dated."""
    fewest = min(_STRAY_POSTS, _STRAY_SHARE * max(posts.values(), default=0))
    return sorted(period for period, count in posts.items() if count >= max(fewest, 1))
