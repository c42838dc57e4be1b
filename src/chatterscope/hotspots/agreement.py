"""How far a topic's exact maps agree: each filter with the labels, and windows with each other."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from chatterscope.hotspots.post_sets import TRUTH, Subject
from chatterscope.hotspots.similarity import INDICES, compare, verdict
from chatterscope.hotspots.topic_maps import STATISTICS, TopicMaps

MIN_RELEVANT_LABELS = 30
FILTER_COLUMNS = ["filter", "statistic", *INDICES, "verdict"]
WINDOW_COLUMNS = ["first", "second", "statistic", *INDICES]
_DIGITS = 3  # the tables are shared, and more would spell out the exact maps' areas


def relevant_labels(topic: TopicMaps) -> int:
    return topic.posts.topical[TRUTH].total_posts if topic.posts.labelled else 0


def filter_rows(topic: TopicMaps) -> Iterator[list[Any]]:
    for name, statistic in product(topic.predictions.filters, STATISTICS):
        if relevant_labels(topic) < MIN_RELEVANT_LABELS:
            yield [name, statistic, *[None] * len(INDICES), "too few labels"]
        else:
            scores = _scores(topic, TRUTH, Subject("labelled", name), statistic)
            yield [name, statistic, *scores.values(), verdict(scores)]


def window_rows(topic: TopicMaps) -> Iterator[list[Any]]:
    windows = [subject for subject in topic.exact.maps if subject.kind == "window"]
    for (first, second), statistic in product(combinations(windows, 2), STATISTICS):
        scores = _scores(topic, first, second, statistic)
        yield [first.name, second.name, statistic, *scores.values()]


def _scores(
    topic: TopicMaps, first: Subject, second: Subject, statistic: str
) -> dict[str, float | None]:
    maps = (topic.exact.maps[subject][statistic] for subject in (first, second))
    scores = compare(*(topic.lattice.in_metres(hot.keys) for hot in maps))
    return {name: score and round(score, _DIGITS) for name, score in scores.items()}
