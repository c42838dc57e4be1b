"""Time buckets, counted from January 1970 so that older data renames none."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta

_EPOCH = date(1970, 1, 1)
_FIRST_MONDAY = date(1970, 1, 5)
_STRAY_POSTS = 10
_STRAY_SHARE = 0.02


@dataclass(frozen=True)
class BucketSize:
    count: int
    unit: str  # day, week, month or year

    @classmethod
    def parse(cls, text: str) -> "BucketSize":
        match = re.fullmatch(r"\s*([1-9]\d{0,2})?\s*(day|week|month|year)s?\s*", text.lower())
        if not match:
            raise ValueError("write a number and day(s), week(s), month(s) or year(s)")
        return cls(int(match[1] or 1), match[2])

    def __str__(self) -> str:
        return f"{self.count} {self.unit}{'s' * (self.count > 1)}"

    def start(self, day: date, later: int = 0) -> date:
        """The first day of the bucket that holds `day`, or of the one `later` buckets on."""
        if self.unit in ("day", "week"):
            origin, days = (_EPOCH, 1) if self.unit == "day" else (_FIRST_MONDAY, 7)
            days *= self.count
            return origin + timedelta(((day - origin).days // days + later) * days)
        months = self.count * (12 if self.unit == "year" else 1)
        index = (((day.year - 1970) * 12 + day.month - 1) // months + later) * months
        return date(1970 + index // 12, index % 12 + 1, 1)

    def ends_on(self, day: date) -> bool:
        return self.start(day + timedelta(1)) != self.start(day)


def days_by_bucket(daily: Mapping[str, int], size: BucketSize) -> dict[str, list[str]]:
    """The days with posts in each bucket, in order. A bucket of a few stray posts is left out."""
    days: dict[str, list[str]] = {}
    for day in sorted(daily):
        days.setdefault(size.start(date.fromisoformat(day)).isoformat(), []).append(day)
    posts = {bucket: sum(daily[day] for day in held) for bucket, held in days.items()}
    fewest = min(_STRAY_POSTS, _STRAY_SHARE * max(posts.values(), default=0))
    return {bucket: held for bucket, held in days.items() if posts[bucket] >= fewest}
