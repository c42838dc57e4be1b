"""Early warning for a watch list, bucket by bucket and from the past alone."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from itertools import takewhile
from typing import Literal

import numpy as np
import pyarrow as pa
from msgspec import Struct

from chatterscope.alarms import volume
from chatterscope.alarms.evidence import Evidence, posts_holding
from chatterscope.alarms.examples import candidates
from chatterscope.alarms.levels import (
    LEVELS,
    NONE,
    TOO_EARLY,
    Scores,
    could_alarm,
    is_large_rise,
    levels,
    ranking_scores,
)
from chatterscope.alarms.snapshots import Snapshot
from chatterscope.alarms.stories import Story, StoryFinder, Verdict
from chatterscope.alarms.term_row import TermRow
from chatterscope.alarms.timeline import Step
from chatterscope.posts.buckets import BucketSize
from chatterscope.posts.coded import positions
from chatterscope.posts.matcher import Matcher
from chatterscope.settings import Warnings

TOP = 10
_NEAREST = 3


class Judgement(Struct, array_like=True, kw_only=True):
    """One bucket's findings, with all that the next bucket needs to know."""

    bucket: str
    snapshot: str  # the name of its file, which tells when it is out of date
    judged: Literal["yes", "too early", "too few posts"]
    terms: list[TermRow]
    posts: int
    watch_posts: int
    ears: float | None
    posts_by_watch_term: dict[int, int]
    running: list[Story]
    opened: int


class Judge:
    def __init__(self, watch: Sequence[str], thresholds: Warnings, size: BucketSize) -> None:
        # Two spellings of one term must not vouch for each other.
        self.typed = Matcher(watch).terms
        self.watch = Matcher([*{term.words: term for term in reversed(self.typed)}.values()][::-1])
        self.thresholds, self.size = thresholds, size

    def judge(self, steps: Sequence[Step], earlier: Sequence[Judgement] = ()) -> list[Judgement]:
        """`earlier` holds the judgements of the first steps, if they are known."""
        found = list(earlier)
        for step in steps[len(found) :]:
            found.append(self._judge(step, found))
        return found

    def _judge(self, step: Step, earlier: Sequence[Judgement]) -> Judgement:
        bucket, counts, snapshot = step.bucket, step.bucket.counts(), Snapshot.load(step.path)
        evidence = Evidence.gather(bucket, counts, snapshot, self.watch)
        scores, own_levels = ranking_scores(evidence), levels(evidence, self.thresholds)
        now = self.size.named(bucket.name)
        running = [s for s in earlier[-1].running if s.is_running(now)] if earlier else []
        leads = positions([story.names[0] for story in running], counts.terms)
        heard = [counts.posts[lead] if lead >= 0 else 0 for lead in leads]
        running = [story.hearing(now, posts) for story, posts in zip(running, heard, strict=True)]
        opened, verdicts = earlier[-1].opened if earlier else 0, {}
        judged: Literal["yes", "too early", "too few posts"] = "yes"
        if len(snapshot.history) < self.thresholds.min_history:
            judged = "too early"
            rises = np.flatnonzero(is_large_rise(evidence, self.thresholds))
            strongest = rises[np.argsort(-scores.mean[rises], kind="stable")[:TOP]]
            verdicts = dict.fromkeys(strongest.tolist(), Verdict(TOO_EARLY))
        elif own_levels.any():
            named = {term for story in running for term in (*story.names, *story.key_terms)}
            terms = sorted(named | {evidence.terms[row] for row in np.flatnonzero(own_levels)})
            finder = StoryFinder(
                now=now,
                running=deepcopy(running),
                opened=opened,
                evidence=evidence,
                scores=scores,
                posts=posts_holding(bucket, counts.terms, terms),
                watch_words=[terms[n] for n in self.watch.words_among(pa.array(terms))[1]],
            )
            verdicts, running, opened = finder.verdicts(own_levels), finder.running, finder.opened
        elif not could_alarm(evidence, self.thresholds):
            judged = "too few posts"
        rows = list(self._rows(bucket.name, evidence, scores, verdicts))
        keys = candidates(bucket, counts.terms, [row.term for row in rows], evidence.watched)
        for row, own in zip(rows, keys, strict=True):
            row.keys = own
        recent = earlier[-volume.BASELINE - volume.GUARD :]
        found = np.flatnonzero(evidence.posts_by_watch_term)
        return Judgement(
            bucket=bucket.name,
            snapshot=step.path.name,
            judged=judged,
            terms=rows,
            posts=evidence.total,
            watch_posts=evidence.watch_posts,
            ears=volume.ears(
                [*(one.watch_posts for one in recent), evidence.watch_posts],
                [*(one.posts for one in recent), evidence.total],
            ),
            posts_by_watch_term={int(n): int(evidence.posts_by_watch_term[n]) for n in found},
            running=running,
            opened=opened,
        )

    def _rows(
        self, bucket: str, evidence: Evidence, scores: Scores, verdicts: Mapping[int, Verdict]
    ) -> Iterator[TermRow]:
        """Every term with a level, then the best of the rest. One account's word is left out."""
        has_level = np.zeros(len(evidence.terms), bool)
        has_level[list(verdicts)] = True
        mean = scores.mean
        order = np.lexsort([-mean, ~has_level])
        order = order[evidence.every.busiest[order] < evidence.every.posts[order]]
        for rank, row in enumerate(order[: max(TOP, len(verdicts))].tolist(), 1):
            verdict, cosines = verdicts.get(row, Verdict(NONE)), evidence.cosines[row]
            nearest = [n for n in np.argsort(-cosines, kind="stable")[:_NEAREST] if cosines[n] > 0]
            yield TermRow(
                bucket=bucket,
                rank=rank,
                term=evidence.terms[row],
                score=round(float(mean[row]), 2),
                level=LEVELS[verdict.level],
                posts=int(evidence.every.posts[row]),
                story=verdict.story,
                status=verdict.status,
                accounts=int(evidence.every.accounts[row]),
                with_watch=int(evidence.with_watch.posts[row]),
                posts_before=int(evidence.before[row]),
                rise=round(float(scores.rise[row]), 1),
                burst=round(float(scores.burst[row]), 1),
                likeness=round(float(evidence.likeness[row]), 2),
                nearest_watch_terms=", ".join(self.watch.terms[n].typed for n in nearest),
                keys=[],
            )


def still_valid(judgements: Sequence[Judgement], steps: Sequence[Step]) -> list[Judgement]:
    """Those before the first bucket that has changed."""
    pairs = takewhile(
        lambda pair: pair[0].snapshot == pair[1].path.name, zip(judgements, steps, strict=False)
    )
    return [judgement for judgement, _ in pairs]
