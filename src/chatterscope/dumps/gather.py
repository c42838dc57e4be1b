"""Gather one shard's posts from every batch, without duplicates and deleted posts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa

from chatterscope.dumps.catalog import read_index
from chatterscope.dumps.parts import open_parts, seconds
from chatterscope.posts.paths import shard_days, shard_slice, shard_span
from chatterscope.posts.store import EXTRA, is_among
from chatterscope.tables.rows import flags


@dataclass
class ShardTally:
    kept: Counter[str] = field(default_factory=Counter)  # by file
    duplicates: Counter[str] = field(default_factory=Counter)
    deleted: Counter[str] = field(default_factory=Counter)
    traits: Counter[str] = field(default_factory=Counter)
    filled: Counter[str] = field(default_factory=Counter)  # by kept column


def gather(shard: str, indexes: Sequence[Path], deleted: np.ndarray) -> tuple[pa.Table, ShardTally]:
    """In time order, and within one second in the order of the files."""
    posts, files, file = _read(shard, indexes)
    keys = posts["key"].to_numpy()
    gone = is_among(keys, deleted) if len(deleted) else np.zeros(len(keys), bool)
    kept = _first_of_each_key(keys, flags(posts["lat"].is_null())) & ~gone
    rows = np.flatnonzero(kept)
    rows = rows[np.argsort(seconds(posts)[rows], kind="stable")]
    if len(rows) < len(posts) or (rows[1:] < rows[:-1]).any():
        posts = posts.take(rows)

    def by_file(among: np.ndarray) -> Counter[str]:
        counts = np.bincount(file[among], minlength=len(files)).tolist()
        return +Counter(dict(zip(files, counts, strict=True)))

    traits = Counter(
        with_point=len(posts) - posts["lat"].null_count,
        with_author=len(posts) - posts["author"].null_count,
        news=int(flags(posts["news"]).sum()),
    )
    extras = [name for name in posts.column_names if name.startswith(EXTRA)]
    filled = Counter({n.removeprefix(EXTRA): len(posts) - posts[n].null_count for n in extras})
    return posts, ShardTally(by_file(kept), by_file(~kept & ~gone), by_file(gone), traits, filled)


def _read(shard: str, indexes: Sequence[Path]) -> tuple[pa.Table, list[str], np.ndarray]:
    """The shard's records in the order of their files, those files, and each record's."""
    first_day, last_day = map(str, shard_days(shard))
    span, (own_slice, slices) = shard_span(shard), shard_slice(shard)
    found: dict[str, list[pa.RecordBatch]] = {}
    for index in indexes:
        reader = open_parts(index)
        for entry in read_index(index):
            for number, first, last in entry["parts"]:
                if first > last_day or last < first_day:
                    continue
                part = reader.get_batch(number)
                if slices > 1 or first < first_day or last > last_day:
                    time = seconds(part)
                    inside = (time >= span.start) & (time < span.end)
                    part = part.filter(inside & (part["key"].to_numpy() % slices == own_slice))
                found.setdefault(entry["file"], []).append(part)
    files = sorted(found)
    posts = pa.Table.from_batches([part for file in files for part in found[file]])
    sizes = [sum(map(len, found[file])) for file in files]
    return posts.combine_chunks(), files, np.repeat(np.arange(len(files)), sizes)


def _first_of_each_key(keys: np.ndarray, lacks_point: np.ndarray) -> np.ndarray:
    """Among duplicates the first is kept, or the first with a point."""
    keep, ordered = np.ones(len(keys), bool), np.sort(keys)
    repeated = np.flatnonzero(is_among(keys, ordered[1:][ordered[1:] == ordered[:-1]]))
    repeated = repeated[np.lexsort([lacks_point[repeated], keys[repeated]])]
    keep[repeated[1:][keys[repeated[1:]] == keys[repeated[:-1]]]] = False
    return keep
