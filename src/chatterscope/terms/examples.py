"""The texts of a bucket's example posts."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from chatterscope.posts.coded import distinct
from chatterscope.posts.store import month_paths, pick_posts
from chatterscope.posts.text import quotable
from chatterscope.space.located import scan_area


def example_texts(
    posts: Path, days: Sequence[str], area: Mapping[str, Any] | None, rows: Sequence[Sequence[int]]
) -> list[list[str]]:
    """For each list of a bucket's `rows`, its texts. `days` are its first and last."""
    wanted = distinct(np.array([row for some in rows for row in some], int))
    if not len(wanted):
        return [[] for _ in rows]
    paths = [p for p in month_paths(posts) if days[0][:7] <= p.stem <= days[-1][:7]]
    picked = pick_posts(scan_area(paths, ["text"], area, days[0], days[-1]), ["text"], wanted)
    texts = dict(zip(wanted.tolist(), quotable(picked["text"]), strict=True))
    return [[texts[row] for row in some] for some in rows]
