"""Gather one month's posts from every batch: drop the duplicates and tokenise the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa

from chatterscope.dumps.catalog import read_index
from chatterscope.posts.text import tokenise
from chatterscope.tables.rows import flags

GROUP_POSTS = 200_000
GROUP_BYTES = 64 << 20


@dataclass
class MonthTally:
    kept: Counter[str] = field(default_factory=Counter)  # by file
    duplicates: Counter[str] = field(default_factory=Counter)
    days: Counter[str] = field(default_factory=Counter)
    traits: Counter[str] = field(default_factory=Counter)


def month_posts(
    month: str, indexes: Sequence[Path], tally: MonthTally, segment: bool = False
) -> Iterator[pa.Table]:
    """The month's posts in file order, a group at a time. Fills `tally` on the way."""
    parts = sorted(
        (entry["file"], number, index.with_suffix(".arrow"))
        for index in indexes
        for entry in read_index(index)
        for number in entry["parts"].get(month, ())
    )
    keep = _first_of_each_key(parts)
    held: list[pa.RecordBatch] = []
    start = rows = size = 0
    for file, part in _read(parts):
        wanted = keep[start : start + len(part)]
        start += len(part)
        held.append(part if wanted.all() else part.filter(wanted))
        tally.kept[file] += len(held[-1])
        tally.duplicates[file] += len(part) - len(held[-1])
        rows, size = rows + len(held[-1]), size + held[-1].nbytes
        if rows and (rows >= GROUP_POSTS or size >= GROUP_BYTES or start == len(keep)):
            yield _tokenised(pa.concat_batches(held), tally, segment)
            held, rows, size = [], 0, 0


def _read(
    parts: Sequence[tuple[str, int, Path]], columns: Sequence[str] = ()
) -> Iterator[tuple[str, pa.RecordBatch]]:
    opened = None
    for file, number, path in parts:
        if path != opened:
            source = pa.OSFile(str(path))
            fields = [*map(pa.ipc.open_file(source).schema.get_field_index, columns)]
            options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
            reader, opened = pa.ipc.open_file(source, options=options), path
        yield file, reader.get_batch(number)


def _first_of_each_key(parts: Sequence[tuple[str, int, Path]]) -> np.ndarray:
    """Among duplicates the first is kept, or the first with a point."""
    # The key's last bit gives way to the want of a point, so that one sort ranks by both.
    keys = np.concatenate(
        [
            part["key"].to_numpy() << 1 | flags(part["lat"].is_null())
            for _, part in _read(parts, ["key", "lat"])
        ]
    )
    order = np.argsort(keys, kind="stable")
    keys.sort()
    keys >>= 1
    keep = np.ones(len(keys), bool)
    keep[order[1:][keys[1:] == keys[:-1]]] = False
    return keep


def _tokenised(posts: pa.RecordBatch, tally: MonthTally, segment: bool) -> pa.Table:
    days, counts = np.unique(posts["time"].to_numpy().astype("datetime64[D]"), return_counts=True)
    tally.days.update(dict(zip(map(str, days), counts.tolist(), strict=True)))
    tally.traits.update(
        with_point=len(posts) - posts["lat"].null_count,
        with_author=len(posts) - posts["author"].null_count,
        news=posts["news"].true_count,
        unspaced=posts["unspaced"].true_count,
    )
    return pa.table(posts.append_column("tokens", tokenise(posts["text"], posts["lang"], segment)))
