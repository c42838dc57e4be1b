"""Early warning for a watch list, bucket by bucket and from the past alone."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import numpy as np

from chatterscope.alarms import volume
from chatterscope.alarms.evidence import Entry, Evidence, row_of
from chatterscope.alarms.levels import LEVELS, NONE, Bars, Scores, levels, ranking_scores
from chatterscope.alarms.snapshots import Snapshot
from chatterscope.alarms.stories import Stories, Verdict
from chatterscope.embeddings.counts import Bucket
from chatterscope.posts.buckets import BucketSize

TOP = 10
EXAMPLES = 3
TERMS = [
    *("bucket", "rank", "term", "score", "level", "posts", "story", "status", "provisional"),
    *("accounts", "with_watch", "posts_before", "rise", "burst", "likeness", "nearest_watch_terms"),
]
ALARMS = [
    "story",
    "names",
    "opened",
    "last_bucket",
    "peak_bucket",
    "peak_posts",
    "provisional",
    "terms",
]
VOLUME = ["bucket", "posts", "watch_posts", "share", "ears", "signal", "provisional"]
_LISTED_FACETS = 15

Row = dict[str, Any]


@dataclass
class Outlook:
    terms: list[Row] = field(default_factory=list)  # `TERMS`, and `examples` as the bucket's rows
    alarms: list[Row] = field(default_factory=list)
    volume: list[Row] = field(default_factory=list)
    watch_posts: dict[str, int] = field(default_factory=dict)  # by watch term, as it was written


def warn(
    buckets: Iterable[tuple[str, Bucket, Snapshot]],
    watch: Mapping[str, Entry],
    bars: Bars,
    size: BucketSize,
) -> Outlook:
    """The last bucket's rows are provisional if its posts end before its last day."""
    entries = sorted({entry for entry in watch.values() if entry})
    outlook, stories = Outlook(), Stories({word for entry in entries for word in entry})
    found: Counter[Entry] = Counter()
    for now, (name, bucket, snapshot) in enumerate(buckets):
        evidence = Evidence.gather(bucket, snapshot, entries or [("",)])
        found.update(dict(zip(entries, evidence.entry_posts.tolist(), strict=False)))
        scores = ranking_scores(evidence)
        own_levels = levels(evidence, bars) * (len(snapshot.history) >= bars.min_history)
        verdicts = stories.judge(now, bucket.posts, evidence, scores, own_levels)
        when = {"bucket": name, "provisional": False}
        outlook.terms += [row | when for row in _rows(bucket, evidence, scores, verdicts, entries)]
        outlook.volume.append(when | _volume(evidence, outlook.volume))
    if not size.ends_on(date.fromisoformat(bucket.origin["end"])):
        for row in (*outlook.terms, *outlook.volume):
            row["provisional"] = row["bucket"] == name
    outlook.watch_posts = {written: found[entry] for written, entry in watch.items()}
    for story in stories.all:
        rows = [row for row in outlook.terms if row["story"] == story.number]
        outlook.alarms.append(_alarm(story.names, rows))
    return outlook


def _rows(
    bucket: Bucket,
    evidence: Evidence,
    scores: Scores,
    verdicts: Mapping[int, Verdict],
    entries: list[Entry],
) -> Iterator[Row]:
    """Every term with a level, then the best of the rest. One account's word is left out."""
    has_level = np.isin(np.arange(len(evidence.terms)), list(verdicts))
    mean = scores.mean
    order = np.lexsort([-mean, ~has_level])
    order = order[evidence.every.busiest[order] < evidence.every.posts[order]]
    shown = np.arange(len(order)) < max(TOP, has_level.sum())
    for rank, row in enumerate(order[shown].tolist(), 1):
        verdict, cosines = verdicts.get(row, Verdict(NONE)), evidence.cosines[row]
        nearest = [entries[i] for i in np.argsort(-cosines, kind="stable")[:3] if cosines[i] > 0]
        yield {
            "rank": rank,
            "term": evidence.terms[row],
            "score": round(float(mean[row]), 2),
            "level": LEVELS[verdict.level],
            "posts": int(evidence.every.posts[row]),
            "story": verdict.story and verdict.story.number,
            "status": verdict.status,
            "accounts": int(evidence.every.accounts[row]),
            "with_watch": int(evidence.with_watch.posts[row]),
            "posts_before": int(evidence.before[row]),
            "rise": round(float(scores.rise[row]), 1),
            "burst": round(float(scores.burst[row]), 1),
            "likeness": round(float(evidence.likeness[row]), 2),
            "nearest_watch_terms": ", ".join(map(" ".join, nearest)),
            "examples": _examples(bucket, evidence, row),
        }


def _examples(bucket: Bucket, evidence: Evidence, row: int) -> list[int]:
    texts = row_of(evidence.holders, row)
    return bucket.rows_by_different_accounts(
        texts[np.argsort(~evidence.watched[texts], kind="stable")], EXAMPLES
    )


def _volume(evidence: Evidence, earlier: list[Row]) -> Row:
    row = {"posts": evidence.total, "watch_posts": evidence.watch_posts}
    z = volume.ears(*([r[key] for r in (*earlier, row)] for key in ("watch_posts", "posts")))
    share = evidence.watch_posts / max(evidence.total, 1)
    return row | {"share": share, "ears": z and round(z, 1), "signal": (z or 0) > volume.SIGNAL}


def _alarm(names: list[str], rows: list[Row]) -> Row:
    peak = max((row for row in rows if row["term"] in names), key=lambda row: row["posts"])
    strongest = sorted(rows, key=lambda row: -row["score"])
    return {
        "story": peak["story"],
        "names": ", ".join(names),
        "opened": rows[0]["bucket"],
        "last_bucket": rows[-1]["bucket"],
        "peak_bucket": peak["bucket"],
        "peak_posts": peak["posts"],
        "provisional": rows[0]["provisional"],
        "terms": ", ".join([*dict.fromkeys(row["term"] for row in strongest)][:_LISTED_FACETS]),
    }
