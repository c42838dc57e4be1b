"""Which days a study's posts cover, and up to when they were collected."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from chatterscope.posts.buckets import DAY, BucketSize, Span, main_stretch
from chatterscope.posts.store import Posts, Store
from chatterscope.settings import Settings
from chatterscope.space.located import Selection

_USUAL_SILENCES = 3  # after the last post, in which collection is taken to have gone on
_LONGEST_SILENCE = 1800


@dataclass(frozen=True)
class Coverage:
    days: Counter[str]
    corpus_days: Counter[str] | None  # if the config narrows the corpus
    until: datetime
    corpus_until: int  # seconds

    @classmethod
    def of(cls, store: Store, settings: Settings) -> "Coverage":
        timezone, corpus = settings.timezone, settings.corpus
        selection = Selection.of(store, timezone, settings.area_of(corpus), corpus)
        days = _posts_by_day(store.scan(), timezone)
        is_narrowed = corpus.area or corpus.start or corpus.end
        until = _last_heard(store, days, timezone)
        if stated := settings.collected_until:
            stated = stated if stated.tzinfo else stated.replace(tzinfo=ZoneInfo(timezone))
            until = max(until, int(stated.timestamp()))
        return cls(
            days,
            _posts_by_day(selection, timezone) if is_narrowed else None,
            datetime.fromtimestamp(until, ZoneInfo(timezone)),
            min(until, selection.span.end),
        )

    def daily(self) -> tuple[list[str], list[list[Any]]]:
        """With zeros for the gaps. A stray date gets a row, but opens no gap."""
        first, last = map(date.fromisoformat, main_stretch(self.days))
        span = {(first + timedelta(n)).isoformat() for n in range((last - first).days + 1)}
        counts = {"posts": self.days} | (
            {} if self.corpus_days is None else {"corpus": self.corpus_days}
        )
        rows = [
            [day, *(c[day] for c in counts.values())] for day in sorted(span | self.days.keys())
        ]
        return ["day", *counts], rows

    def summary(self) -> dict[str, Any]:
        first, last = main_stretch(self.days)
        return {
            "first_day": first,
            "last_day": last,
            "collected_until": self.until.isoformat(),
            "corpus_until": self.corpus_until,
        }


def _posts_by_day(selection: Iterable[Posts], timezone: str) -> Counter[str]:
    days, size = Counter[str](), BucketSize(1, "day", timezone)
    for posts in selection:
        days.update({size.name(day): len(some) for day, some in posts.by_bucket(size)})
    return days


def _last_heard(store: Store, days: Counter[str], timezone: str) -> int:
    """Just after the last post that is no stray, in seconds."""
    last_day = date.fromisoformat(main_stretch(days)[1])
    day = Span.of_days(last_day, last_day, timezone)
    times = [(len(posts), *posts["time"][[0, -1]].tolist()) for posts in store.scan(day)]
    first, last = min(t[1] for t in times), max(t[2] for t in times)
    if first == last and (last == day.start or not last % DAY):  # dates without a clock
        return day.end
    silence = (last - first) / sum(t[0] for t in times)
    return min(day.end, last + 1 + min(int(_USUAL_SILENCES * silence), _LONGEST_SILENCE))


def corpus_until(results: Path) -> int:
    """As the last run found it."""
    return json.loads((results / "ingest" / "summary.json").read_bytes())["corpus_until"]
