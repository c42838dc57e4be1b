"""Bring an area's posts and a topic's predictions together."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from chatterscope.errors import UserError
from chatterscope.hotspots.maps import Survey
from chatterscope.hotspots.study import Marks
from chatterscope.posts.store import account_numbers, between, gather, scan_posts
from chatterscope.space.located import points, why_empty
from chatterscope.space.outline import Outline

_COLUMNS = ["time", "author", "lon", "lat"]


def survey_topic(
    paths: Sequence[Path],
    predictions: pd.DataFrame,
    summary: Mapping[str, Any],
    settings: Mapping[str, Any],
) -> tuple[Survey, Marks]:
    """A prediction's `row` is its post's place among the posts of the topic's period."""
    area, outline = settings["area"], Outline.of_area(settings["area"])
    posts = gather(scan_posts(paths, _COLUMNS, settings["start"], settings["end"]), _COLUMNS)
    scanned = len(posts)
    posts = posts.append_column("row", [np.arange(scanned)])
    posts = between(posts.filter(outline.contains(*points(posts))), area["start"], area["end"])
    if not len(posts):
        raise UserError(f"The area {area['name']} holds no posts: {why_empty(paths, area)}.")

    def mark(rows: Any) -> np.ndarray:
        marked = np.zeros(scanned, bool)
        marked[rows.to_numpy()] = True
        return marked[posts["row"].to_numpy()]

    def relevant(column: str) -> np.ndarray:
        return mark(predictions["row"][predictions[column].isin(summary["relevant_labels"])])

    candidates = mark(predictions["row"])
    marks = Marks(
        keyword_hits=candidates & bool(settings["keywords"]),
        candidates=candidates,
        labelled=mark(predictions["row"][predictions["given"].notna()]),
        truth=relevant("given"),
        filters={name: relevant(name) for name in summary["filters"]},
        chosen=summary["chosen"],
        windows={
            w["name"]: mark(between(posts, w["start"], w["end"])["row"])
            for w in settings["windows"]
        },
    )
    accounts = account_numbers(posts["author"])
    return Survey.of(
        outline, settings["hexagon_m"], *points(posts), accounts, settings["min_accounts"]
    ), marks
