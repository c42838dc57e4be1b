"""Score a bucket's rising terms, and say which of them are strong enough to warn of."""

from dataclasses import dataclass

import numpy as np

from chatterscope.alarms.evidence import Evidence
from chatterscope.alarms.snapshots import MIN_POSTS, burst
from chatterscope.settings import Warnings

NONE, WATCH, ALARM, TOO_EARLY = range(4)
LEVELS = ("none", "watch", "alarm", "too early to judge")
_RANKING_ALLOWANCE = 10  # one outlet's run of posts may rank a term, but never raises a level
_LEAST_COMPANY = 0.15
_LEAST_LIKENESS, _CLOSE_LIKENESS = 0.4, 0.8
_LUCKY_TERMS = 0.05  # that may pass in a bucket, before their company is weighed


@dataclass(frozen=True)
class Scores:
    """For c of N posts that hold a term, k of them with a watch term, and b of n before."""

    burst: np.ndarray  # S
    rise: np.ndarray  # (c/N) / (b/n)
    company: np.ndarray  # k / (c + 2)
    by_company: np.ndarray  # B = S · company
    by_likeness: np.ndarray  # C = S · likeness⁴

    @classmethod
    def of(cls, evidence: Evidence, allowance: int) -> "Scores":
        posts, before = evidence.every.limited(allowance), evidence.before
        total, total_before = max(evidence.total, 1), evidence.total_before
        strength = burst(posts, before, total, total_before)
        company = np.minimum(evidence.with_watch.limited(allowance), posts) / (posts + 2)
        rise = posts / total * total_before / np.maximum(before, 0.5)
        return cls(
            strength, rise, company, strength * company, strength * evidence.likeness.clip(0) ** 4
        )

    @property
    def mean(self) -> np.ndarray:
        return (self.by_company + self.by_likeness) / 2


def ranking_scores(evidence: Evidence) -> Scores:
    return Scores.of(evidence, _RANKING_ALLOWANCE)


def levels(evidence: Evidence, thresholds: Warnings) -> np.ndarray:
    """Each term's level by itself, before terms are gathered into stories.

    S grows with the corpus, so any viral word would pass on it. The other conditions do not: a term
    must keep the watch terms' company well beyond chance, or be used just as they are.
    """
    scores = Scores.of(evidence, allowance=1)
    usual = evidence.watch_posts / max(evidence.total, 1)
    in_company = scores.company >= np.clip(2 * usual, _LEAST_COMPANY, 0.5)
    in_company &= evidence.likeness >= _LEAST_LIKENESS
    alike = (evidence.likeness >= _CLOSE_LIKENESS) & (scores.company >= usual)
    strength = np.maximum(scores.by_company * in_company, scores.mean * alike)
    strength *= (scores.rise > thresholds.rise) & (evidence.with_watch.limited() >= MIN_POSTS)
    beyond_luck = scores.burst >= _luck(evidence)
    return np.select(
        [(strength >= thresholds.alarm) & beyond_luck, strength >= thresholds.watch],
        [ALARM, WATCH],
        NONE,
    )


def is_large_rise(evidence: Evidence, thresholds: Warnings) -> np.ndarray:
    scores = Scores.of(evidence, allowance=1)
    return (scores.rise > thresholds.rise) & (scores.burst >= _luck(evidence))


def could_alarm(evidence: Evidence, thresholds: Warnings) -> bool:
    """Whether the posts suffice for an alarm, were a new term in half of them."""
    posts = np.array([max(evidence.total // 2, MIN_POSTS)])
    if evidence.total < MIN_POSTS:
        return False
    [strength] = burst(posts, 0 * posts, evidence.total, evidence.total_before)
    return bool(strength * posts[0] / (posts[0] + 2) >= thresholds.alarm)


def _luck(evidence: Evidence) -> float:
    """Among 100,000 terms, some rare one triples by luck in every bucket."""
    return np.log10(max(evidence.tested, 1) / _LUCKY_TERMS)
