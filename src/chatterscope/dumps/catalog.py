"""The catalog cuts the posts into shards, and says which dumps each shard draws on."""

import json
import math
from bisect import bisect_right
from calendar import monthrange
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from hashlib import blake2b
from pathlib import Path
from typing import Any

from chatterscope.errors import UserError
from chatterscope.posts.paths import shard_name

SHARD_POSTS = 600_000


def read_index(path: Path) -> list[dict[str, Any]]:
    """A batch's entry for each of its files."""
    return json.loads(path.read_bytes())


def build_catalog(
    batches: Mapping[str, Sequence[dict[str, Any]]], deleted: Mapping[str, int]
) -> dict[str, Any]:
    """`batches` with their files, and `shards` with their batches and a digest of their content.

    `deleted` has a checksum of each day's deleted posts.
    """
    entries = [(batch, entry) for batch, index in batches.items() for entry in index]
    days: Counter[str] = Counter()
    for _, entry in entries:
        days.update(entry["days"])
    if not days:
        counts = sum((Counter(entry["counts"]) for _, entry in entries), Counter[str]())
        raise UserError(why_no_posts(counts, len(entries)))
    ranges = list(shard_ranges({date.fromisoformat(day): posts for day, posts in days.items()}))
    firsts = [first.isoformat() for first, _, _ in ranges]
    drawn_on: list[set[tuple[str, str]]] = [set() for _ in ranges]
    for batch, entry in entries:
        for place in {bisect_right(firsts, day) - 1 for day in entry["days"]}:
            drawn_on[place].add((entry["digest"], batch))
    shards = {}
    for (first, last, slices), files in zip(ranges, drawn_on, strict=True):
        gone = sorted(item for item in deleted.items() if str(first) <= item[0] <= str(last))
        content = repr([sorted(digest for digest, _ in files), gone])
        for number in range(slices):
            shards[shard_name(first, last, number, slices)] = {
                "batches": sorted({batch for _, batch in files}),
                "digest": blake2b(content.encode(), digest_size=8).hexdigest(),
            }
    files_by_batch = {batch: [e["file"] for e in index] for batch, index in batches.items()}
    return {"shards": shards, "batches": files_by_batch}


def shard_ranges(days: Mapping[date, int]) -> Iterator[tuple[date, date, int]]:
    """Each range's first and last day, and its number of slices.

    A year is halved until its parts are small enough, so new posts move no other range's edges.
    """

    def halved(first: date, last: date, held: list[date]) -> Iterator[tuple[date, date, int]]:
        held = [day for day in held if first <= day <= last]
        posts = sum(days[day] for day in held)
        if posts > SHARD_POSTS and first < last:
            middle = first + (last - first) // 2
            if first.month < last.month:
                month = (first.month + last.month) // 2
                middle = date(first.year, month, monthrange(first.year, month)[1])
            yield from halved(first, middle, held)
            yield from halved(middle + timedelta(1), last, held)
        elif posts:
            yield first, last, math.ceil(posts / SHARD_POSTS)

    for year in sorted({day.year for day in days}):
        yield from halved(date(year, 1, 1), date(year, 12, 31), list(days))


def why_no_posts(counts: Mapping[str, int], files: int) -> str:
    if not counts["records"]:
        return f"No posts were found: the {files} input file(s) are empty or are not dumps."
    return (
        f"No posts are left of {counts['records']:,} records: {counts['reposts']:,} are reposts "
        f"(see `keep_reposts`), {counts['filtered']:,} are private, deleted or filtered (see "
        f"`languages` and `accounts`), {counts['notices']:,} are notices and "
        f"{counts['rejected']:,} are unreadable."
    )
