"""The tables in `warnings/`, from the buckets' judgements."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from chatterscope.alarms.examples import EXAMPLES
from chatterscope.alarms.judging import Judge, Judgement
from chatterscope.alarms.term_row import TermRow
from chatterscope.alarms.volume import SIGNAL
from chatterscope.tables.export import write_rows

TERMS = TermRow.__struct_fields__[:-2]
EXAMPLE_COLUMNS = [f"example_{number}" for number in range(1, EXAMPLES + 1)]
_LISTED_FACETS = 15


class Alarm(NamedTuple):
    story: int
    names: str
    opened: str
    last_bucket: str
    peak_bucket: str
    peak_posts: int
    provisional: bool
    terms: str


class Volume(NamedTuple):
    bucket: str
    posts: int
    watch_posts: int
    share: float
    ears: float | None
    signal: bool
    provisional: bool
    judged: str


@dataclass(frozen=True)
class WarningTables:
    terms: list[TermRow]
    alarms: list[Alarm]
    volume: list[Volume]
    watch_posts: dict[str, int | None]  # as it was typed; None if it cannot be searched for
    present: str  # the newest bucket, unless collection went on for a whole bucket after it

    @classmethod
    def of(cls, judgements: Sequence[Judgement], judge: Judge, until: int) -> "WarningTables":
        """The bucket in which collection stopped is provisional, and later ones are strays."""
        size, terms, volume = judge.size, [], []
        last = size.at(until - 1)
        unfinished = size.name(last) if size.span(last).end > until else None
        names: dict[int, list[str]] = {}
        found: Counter[int] = Counter()
        for one in judgements:
            found.update(one.posts_by_watch_term)
            if one.bucket > size.name(last):
                continue
            provisional = one.bucket == unfinished
            terms += (
                [replace(row, provisional=True) for row in one.terms] if provisional else one.terms
            )
            share, signal = one.watch_posts / max(one.posts, 1), (one.ears or 0) > SIGNAL
            numbers = one.posts, one.watch_posts, share, one.ears and round(one.ears, 1), signal
            volume.append(Volume(one.bucket, *numbers, provisional, one.judged))
            names |= {story.number: story.names for story in one.running}
        stories = by_story(terms)
        number = {term.words: place for place, term in enumerate(judge.watch.terms)}
        return cls(
            terms,
            [_alarm(story, names[story], stories[story]) for story in sorted(stories)],
            volume,
            {t.typed: found[number[t.words]] if t.words else None for t in judge.typed},
            volume[-1].bucket if volume and last - size.named(volume[-1].bucket) <= 1 else "",
        )

    def save(self, folder: Path) -> None:
        cells, blanks = attrgetter(*TERMS), [""] * EXAMPLES
        rows = ((*cells(row), *row.examples, *blanks[len(row.examples) :]) for row in self.terms)
        write_rows(folder / "terms.csv", [*TERMS, *EXAMPLE_COLUMNS], rows)
        write_rows(folder / "alarms.csv", Alarm._fields, self.alarms)
        write_rows(folder / "volume.csv", Volume._fields, self.volume)
        write_rows(folder / "watch.csv", ["term", "posts"], self.watch_posts.items())


def by_story(terms: Sequence[TermRow]) -> dict[int, list[TermRow]]:
    stories: dict[int, list[TermRow]] = {}
    for row in terms:
        if row.story:
            stories.setdefault(row.story, []).append(row)
    return stories


def strongest_terms(rows: Sequence[TermRow]) -> list[str]:
    ordered = sorted(rows, key=lambda row: -row.score)
    return [*dict.fromkeys(row.term for row in ordered)][:_LISTED_FACETS]


def _alarm(story: int, names: list[str], rows: list[TermRow]) -> Alarm:
    peak = max((row for row in rows if row.term in names), key=lambda row: row.posts)
    return Alarm(
        story=story,
        names=", ".join(names),
        opened=rows[0].bucket,
        last_bucket=rows[-1].bucket,
        peak_bucket=peak.bucket,
        peak_posts=peak.posts,
        provisional=rows[0].provisional,
        terms=", ".join(strongest_terms(rows)),
    )
