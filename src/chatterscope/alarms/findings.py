"""What may be said of the warnings in public, and no more than their evidence shows."""

import json
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from chatterscope.alarms.levels import LEVELS, TOO_EARLY
from chatterscope.alarms.tables import Alarm, WarningTables, by_story, strongest_terms
from chatterscope.alarms.term_row import TermRow
from chatterscope.posts.buckets import BucketSize

_QUOTED_ALARMS = 5
_NAMED_RISES = 5


@dataclass(frozen=True)
class Findings:
    alarms: list[Alarm]  # every one, the most pressing first, without words that few accounts used
    sentences: list[str]  # one for each alarm, and then how far the posts could be judged
    quoted: list[TermRow]

    def save(self, path: Path) -> None:
        quoted = [{"term": r.term, "bucket": r.bucket, "examples": r.examples} for r in self.quoted]
        alarms = [alarm._asdict() for alarm in self.alarms]
        summary = {"findings": self.sentences, "alarms": alarms, "quoted": quoted}
        path.write_text(json.dumps(summary, indent=1))


def findings(tables: WarningTables, size: BucketSize, min_accounts: int) -> Findings:
    newest = tables.present
    pressing = sorted(tables.alarms, key=lambda a: (a.last_bucket != newest, -a.peak_posts))
    stories = by_story([row for row in tables.terms if row.accounts >= min_accounts])
    unnamed = f"a word that fewer than {min_accounts} accounts used (see warnings/alarms.csv)"
    alarms, quoted = [], []
    for alarm in pressing:
        rows = stories.get(alarm.story, [])
        shown = {row.term for row in rows}
        names = [name for name in alarm.names.split(", ") if name in shown]
        alarms.append(
            alarm._replace(
                names=", ".join(names) or unnamed, terms=", ".join(strongest_terms(rows))
            )
        )
        quoted += [row for row in rows if row.term in names and row.examples][:1]
    sentences = [
        f"Alarm{' (provisional)' * alarm.provisional}: {alarm.names}, from {alarm.opened}"
        f"{' and still running' * (alarm.last_bucket == newest)}, with up to "
        f"{alarm.peak_posts:,} posts in {size}, copies aside."
        for alarm in alarms
    ]
    return Findings(alarms, sentences + _coverage(tables, min_accounts), quoted[:_QUOTED_ALARMS])


def _coverage(tables: WarningTables, min_accounts: int) -> list[str]:
    states = Counter(row.judged for row in tables.volume)
    early = [row for row in tables.terms if row.level == LEVELS[TOO_EARLY]]
    early = [row for row in early if row.accounts >= min_accounts]
    sentences = []
    if not any(tables.watch_posts.values()):
        return ["No alarm is possible: no watch term occurs in the posts."]
    if not states["yes"]:
        sentences.append("No alarm is possible yet. Add earlier posts, or choose another bucket.")
    elif not tables.alarms:
        sentences.append(f"No alarm in the {states['yes']:,} bucket(s) that could be judged.")
    if states["too early"] and (early or not tables.alarms):
        sentences.append(
            f"The first {states['too early']:,} bucket(s) are too early to judge, as each is held "
            "against those before it."
        )
        if rises := strongest_terms(early)[:_NAMED_RISES]:
            sentences[-1] += f" Words rose sharply there, such as {', '.join(rises)}."
    if states["too few posts"]:
        sentences.append(f"{states['too few posts']:,} bucket(s) hold too few posts to judge.")
    return sentences
