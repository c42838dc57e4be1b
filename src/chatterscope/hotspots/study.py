"""All the maps of one topic, and how far they agree."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from chatterscope.hotspots.maps import STATISTICS, Survey
from chatterscope.hotspots.similarity import INDICES, compare, verdict

MIN_RELEVANT_LABELS = 30
_FEW_POSTS = 100
MAX_CANDIDATE_SHARE = 0.6
SIMILARITY = ["filter", "statistic", *INDICES, "verdict"]
WINDOWS = ["first", "second", "statistic", *INDICES]
NO_BASELINE = (
    "Most posts here hold the topic's keywords, so the corpus seems to have been collected by "
    "them. With no ordinary posts as a baseline, the rate map cannot say where the topic is "
    "unusually common. The Gi* map still shows where its posts are many."
)

Maps = dict[str, pd.DataFrame]  # by statistic


@dataclass(frozen=True)
class Marks:
    """Masks over a survey's posts. A labelled post's filter marks are out of fold."""

    keyword_hits: np.ndarray
    candidates: np.ndarray
    labelled: np.ndarray
    truth: np.ndarray
    filters: Mapping[str, np.ndarray]
    chosen: str
    windows: Mapping[str, np.ndarray] = field(default_factory=dict)

    @property
    def relevant(self) -> np.ndarray:
        return np.where(self.labelled, self.truth, self.filters[self.chosen])


@dataclass
class Study:
    default: Maps
    filters: dict[str, Maps]  # with the labels' own as `truth`
    windows: dict[str, Maps]
    similarity: list[list[Any]]
    window_similarity: list[list[Any]]
    band_m: float
    message: str


def study(survey: Survey, marks: Marks, band_m: float | None = None) -> Study:
    """Maps that are compared share one Gi* band."""
    relevant = marks.relevant
    band = band_m / survey.width if band_m else survey.band(relevant)
    has_baseline = marks.keyword_hits.mean() <= MAX_CANDIDATE_SHARE and not relevant.all()

    def maps(within: Survey, topical: np.ndarray) -> Maps:
        return {
            "rate": within.rate(topical & has_baseline),
            "gi_star": within.gi_star(topical, band),
        }

    def scores(first: Maps, second: Maps, statistic: str) -> dict[str, float | None]:
        return compare(survey.in_metres(first[statistic]), survey.in_metres(second[statistic]))

    default = maps(survey, relevant)
    filters = {name: maps(survey, topical) for name, topical in marks.filters.items()}
    # An unlabelled candidate is neither topical nor baseline, as its truth is unknown.
    known = marks.labelled | ~marks.candidates
    judged = survey.among(known)
    if marks.labelled.any():
        filters["truth"] = maps(judged, marks.truth[known])
    similarity: list[list[Any]] = []
    for name, topical in marks.filters.items():
        if marks.truth.sum() < MIN_RELEVANT_LABELS:
            similarity += [[name, s, *[None] * len(INDICES), "too few labels"] for s in STATISTICS]
            continue
        predicted = maps(judged, (topical & marks.labelled)[known])
        for statistic in STATISTICS:
            found = scores(filters["truth"], predicted, statistic)
            similarity.append([name, statistic, *found.values(), verdict(found)])

    windows = {
        name: maps(survey.among(held), relevant[held]) for name, held in marks.windows.items()
    }
    between = [
        [first, second, statistic, *scores(windows[first], windows[second], statistic).values()]
        for first, second in combinations(windows, 2)
        for statistic in STATISTICS
    ]
    message = _message(survey, relevant, default["rate"]) if has_baseline else NO_BASELINE
    return Study(default, filters, windows, similarity, between, band * survey.width, message)


def _message(survey: Survey, relevant: np.ndarray, hot: pd.DataFrame) -> str:
    posts = f"{relevant.sum():,} relevant posts in the area"
    if hot.empty:
        if relevant.sum() < _FEW_POSTS:
            return f"No hotspot: the {posts} are too few to show any but a very tight one."
        return f"No hotspot: the {posts} are nowhere more common than chance would allow."
    peak = survey.in_degrees(hot)[0].centroid
    return (
        f"{len(hot):,} hot hexagon(s) from {posts}. The peak is at {peak.y:.3f}, "
        f"{(peak.x + 180) % 360 - 180:.3f}, where {hot['accounts'].iloc[0]:,} of "
        f"{hot['all_accounts'].iloc[0]:,} accounts nearby posted on the topic."
    )
