"""Gather warning terms into stories, so that one story is one alarm across terms and buckets."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from chatterscope.alarms.evidence import Evidence, row_of, term_holders
from chatterscope.alarms.levels import ALARM, WATCH, Scores
from chatterscope.alarms.snapshots import MIN_POSTS
from chatterscope.posts.coded import Coded

FACET_SHARE = 0.3  # of a term's posts that hold a story's marks
_FAINT_SHARE, _FAINT_LIFT = 0.1, 2  # short posts seldom hold two of a story's words
QUIET_BUCKETS = 3  # end a story
_ECHO_SHARE = 0.6  # above it, a term adds nothing to the story's name
_MOST_NAMES = 3
_MOST_MARKS = 8
_SUDDEN_RISE = 10
_OLD = 6  # buckets


@dataclass
class Story:
    number: int
    opened: int  # a bucket's place
    last: int
    names: list[str]  # the lead term first
    marks: dict[str, int] = field(default_factory=dict)  # the terms that tell it, with their posts


@dataclass(frozen=True)
class Verdict:
    level: int
    story: Story | None = None
    status: str = ""  # new, continuing or facet


class Stories:
    """Takes the buckets in time order."""

    def __init__(self, watch_words: Collection[str]) -> None:
        self.watch_words = watch_words
        self.all: list[Story] = []

    def judge(
        self, now: int, posts: Coded, evidence: Evidence, scores: Scores, levels: np.ndarray
    ) -> dict[int, Verdict]:
        """A verdict for each rising term that has a level."""
        running = [story for story in self.all if now - story.last <= QUIET_BUCKETS]
        marks = sorted({mark for story in running for mark in story.marks})
        found = term_holders(posts, posts.numbers(marks), np.ones(len(posts), bool))
        texts = {mark: row_of(found, number) for number, mark in enumerate(marks)}

        def holding(terms: Iterable[str]) -> np.ndarray:
            held = np.zeros(len(posts), bool)
            for term in terms:
                held[texts[term]] = True
            return held

        def overlap(row: int, story: Story) -> float:
            if evidence.terms[row] in story.names:
                return np.inf
            sudden, unheard_of = scores.rise[row] >= _SUDDEN_RISE, evidence.before[row] == 0
            # A quiet story must not hide bird flu as a facet of flu, nor an old one a new variant.
            if (sudden and now - story.last > 1) or (unheard_of and now - story.opened > _OLD):
                return 0
            # Nor may a second disease vanish into the first because both bring fever.
            shared = set(self.watch_words) - set(story.names) if sudden else set()
            told = holding(story.marks.keys() - shared)
            return _overlap(told, row_of(evidence.holders, row), both_ways=story.opened == now)

        order = np.lexsort([-scores.mean, -levels])
        verdicts = {}
        for row in order[levels[order] >= WATCH].tolist():
            term, level = evidence.terms[row], int(levels[row])
            overlaps = [overlap(row, story) for story in running]
            if max(overlaps, default=0) >= 1:
                story = running[int(np.argmax(overlaps))]
                status = "continuing" if term in story.names else "facet"
                has_room = story.opened == now and len(story.names) < _MOST_NAMES
                echo = (
                    holding(story.names[:1])[row_of(evidence.holders, row)].mean()
                    if has_room
                    else 1
                )
                if level == ALARM and echo < _ECHO_SHARE:
                    story.names.append(term)
                verdicts[row] = Verdict(level if term in story.names else WATCH, story, status)
            elif level == ALARM:
                story = Story(len(self.all) + 1, now, now, [term])
                self.all.append(story)
                running.append(story)
                verdicts[row] = Verdict(level, story, "new")
            else:
                verdicts[row] = Verdict(level)
            if level == ALARM:
                story.last = now
                if term == story.names[0] or scores.rise[row] >= _SUDDEN_RISE:
                    texts[term] = row_of(evidence.holders, row)
                    story.marks[term] = max(story.marks.get(term, 0), len(texts[term]))
        for story in running:
            story.marks = dict(Counter(story.marks).most_common(_MOST_MARKS))
        return verdicts


def _overlap(told: np.ndarray, own: np.ndarray, both_ways: bool) -> float:
    """How far a term's posts tell a story (or, `both_ways`, the reverse). The bar is at 1."""
    both = told[own].sum()
    share = both / max(min(len(own), told.sum()) if both_ways else len(own), 1)
    beyond_chance = both >= max(_FAINT_LIFT * told.mean() * len(own), MIN_POSTS)
    return share / (_FAINT_SHARE if beyond_chance else FACET_SHARE)
