"""Read the posts that have a point inside an area."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from chatterscope.errors import UserError
from chatterscope.posts.store import Day, between, gather, scan_posts
from chatterscope.space.outline import Outline

Area = Mapping[str, Any]  # an area's settings


def scan_area(
    paths: Iterable[Path],
    columns: Sequence[str],
    area: Area | None,
    start: Day = None,
    end: Day = None,
) -> Iterator[pa.Table]:
    """The posts in both the area's period and the given one. Without an area, posts anywhere."""
    if area is None:
        yield from scan_posts(paths, columns, start, end)
        return
    outline = Outline.of_area(area)
    names = list(dict.fromkeys([*columns, "time", "lon", "lat"]))
    for posts in scan_posts(paths, names, start, end):
        posts = between(posts, area.get("start"), area.get("end"))
        yield posts.filter(outline.contains(*points(posts))).select(columns)


def read_area(
    paths: Sequence[Path], columns: Sequence[str], area: Area, start: Day = None, end: Day = None
) -> pa.Table:
    """Like `scan_area`, as one table. An empty area is an error that names its cause."""
    posts = gather(scan_area(paths, columns, area, start, end), columns)
    if not len(posts):
        raise UserError(f"The area {area['name']} holds no posts: {why_empty(paths, area)}.")
    return posts


def points(posts: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    """Longitudes and latitudes, NaN for a post without a point."""
    return posts["lon"].to_numpy(), posts["lat"].to_numpy()


def why_empty(paths: Sequence[Path], area: Area) -> str:
    if not paths:
        return "no post falls between its start and end"
    outline = Outline.of_area(area)
    lon, lat = points(gather(scan_posts(paths, ["lon", "lat"]), ["lon", "lat"]))
    if np.isnan(lon).all():
        return (
            "no post has a point (coordinates), and a tagged place does not count as one. "
            "For a table, name its `lat` and `lon` in the input's `columns`"
        )
    if outline.contains(lon, lat).any():
        return "none of the posts inside it falls between its start and end"
    if outline.contains(lat, lon).any():
        return "latitude and longitude look swapped. A box is west, south, east, north"
    (west, east), (south, north) = (np.nanpercentile(axis, [5, 95]) for axis in (lon, lat))
    return f"most points lie elsewhere, within [{west:.1f}, {south:.1f}, {east:.1f}, {north:.1f}]"
