"""Gather warning terms into stories, so that one story is one alarm across terms and buckets."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from chatterscope.alarms.evidence import Evidence
from chatterscope.alarms.levels import ALARM, WATCH, Scores
from chatterscope.alarms.snapshots import MIN_POSTS

FACET_SHARE = 0.3  # of a term's posts that hold a story's key terms
_FAINT_SHARE, _FAINT_LIFT = 0.1, 2  # short posts seldom hold two of a story's words
QUIET_BUCKETS = 3  # end a story, whether or not they hold posts
_LOUD_SHARE = 0.5  # of the posts that its lead term had in an alarm
_ECHO_SHARE = 0.6  # above it, a term adds nothing to the story's name
_MOST_NAMES = 3
_MOST_KEY_TERMS = 8
_SUDDEN_RISE = 10
_OLD = 6  # buckets


@dataclass
class Story:
    number: int
    opened: int  # a bucket's number
    last: int
    names: list[str]  # the lead term first
    key_terms: dict[str, int] = field(default_factory=dict)  # that tell it, with their posts
    loud: int | None = None  # the latest bucket in which its lead term was near its peak

    def is_running(self, now: int) -> bool:
        return now - max(self.last, self.loud or self.last) <= QUIET_BUCKETS

    def hearing(self, now: int, lead_posts: int) -> "Story":
        """On a plateau nothing rises, and yet the story has not gone quiet."""
        is_loud = lead_posts >= _LOUD_SHARE * self.key_terms.get(self.names[0], np.inf)
        return replace(self, loud=now) if is_loud else self


@dataclass(frozen=True)
class Verdict:
    level: int
    story: int | None = None
    status: str = ""  # new, continuing or facet


@dataclass(kw_only=True)
class StoryFinder:
    """Files one bucket's terms under the `running` stories, which it changes, or opens new ones."""

    now: int
    running: list[Story]
    opened: int  # stories so far
    evidence: Evidence
    scores: Scores
    posts: Mapping[str, np.ndarray]  # of each term with a level, and of the stories' own terms
    watch_words: Collection[str]

    def verdicts(self, levels: np.ndarray) -> dict[int, Verdict]:
        """One for each rising term that has a level. The strongest term comes first."""
        order = np.lexsort([-self.scores.mean, -levels])
        found = {
            row: self._file(row, int(levels[row])) for row in order[levels[order] >= WATCH].tolist()
        }
        for story in self.running:
            story.key_terms = dict(Counter(story.key_terms).most_common(_MOST_KEY_TERMS))
        return found

    def _file(self, row: int, level: int) -> Verdict:
        term = self.evidence.terms[row]
        overlaps = [self._overlap(row, story) for story in self.running]
        if max(overlaps, default=0) >= 1:
            story = self.running[int(np.argmax(overlaps))]
            status = "continuing" if term in story.names else "facet"
            if level == ALARM and self._adds_to_name(term, story):
                story.names.append(term)
        elif level == ALARM:
            self.opened += 1
            story, status = Story(self.opened, self.now, self.now, [term]), "new"
            self.running.append(story)
        else:
            return Verdict(level)
        if level == ALARM:
            story.last = self.now
            if term == story.names[0] or self._is_sudden(row):
                story.key_terms[term] = max(story.key_terms.get(term, 0), len(self.posts[term]))
        return Verdict(level if term in story.names else WATCH, story.number, status)

    def _overlap(self, row: int, story: Story) -> float:
        """How far a term's posts tell a story or, as it opens, the reverse. The bar is at 1."""
        term = self.evidence.terms[row]
        if term in story.names:
            return np.inf
        sudden, unheard_of = self._is_sudden(row), self.evidence.before[row] == 0
        # A quiet story must not hide bird flu as a facet of flu, nor an old one a new variant.
        if (sudden and self.now - story.last > 1) or (
            unheard_of and self.now - story.opened > _OLD
        ):
            return 0
        # Nor may a second disease vanish into the first because both bring fever.
        symptoms = {*self.watch_words} - {*story.names} if sudden else set()
        told, own = self._holding(story.key_terms.keys() - symptoms), self.posts[term]
        both, telling = told[own].sum(), told.sum()
        share = both / max(min(len(own), telling) if story.opened == self.now else len(own), 1)
        by_chance = telling / self.evidence.total * len(own)
        beyond_chance = both >= max(_FAINT_LIFT * by_chance, MIN_POSTS)
        return share / (_FAINT_SHARE if beyond_chance else FACET_SHARE)

    def _adds_to_name(self, term: str, story: Story) -> bool:
        has_room = story.opened == self.now and len(story.names) < _MOST_NAMES
        return has_room and self._holding(story.names[:1])[self.posts[term]].mean() < _ECHO_SHARE

    def _is_sudden(self, row: int) -> bool:
        return self.scores.rise[row] >= _SUDDEN_RISE

    def _holding(self, terms: Iterable[str]) -> np.ndarray:
        held = np.zeros(len(self.evidence.watched), bool)
        for term in terms:
            held[self.posts[term]] = True
        return held
