"""The texts of a bucket's example posts."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from chatterscope.embeddings.counts import Bucket
from chatterscope.posts.coded import distinct
from chatterscope.posts.store import month_paths, pick_posts
from chatterscope.posts.text import quotable
from chatterscope.space.located import scan_area


def example_texts(posts: Path, bucket: Bucket, rows: Sequence[Sequence[int]]) -> list[list[str]]:
    """For each list of a bucket's `rows`, its texts."""
    wanted = distinct(np.array([row for some in rows for row in some], int))
    if not len(wanted):
        return [[] for _ in rows]
    start, end = bucket.origin["start"], bucket.origin["end"]
    paths = [path for path in month_paths(posts) if start[:7] <= path.stem <= end[:7]]
    picked = pick_posts(scan_area(paths, ["text"], **bucket.origin), ["text"], wanted)
    texts = dict(zip(wanted.tolist(), quotable(picked["text"]), strict=True))
    return [[texts[row] for row in some] for some in rows]
