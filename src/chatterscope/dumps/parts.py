"""The format of a batch of cleaned dumps: an Arrow file of parts, and a JSON index beside it.

A part is a few thousand posts of neighbouring days, so a shard reads little but its own.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_hexdigest

from chatterscope.dumps.clean import Cleaning
from chatterscope.dumps.discover import Source
from chatterscope.dumps.raw import DELETIONS
from chatterscope.dumps.read import Tally, ahead, read_dump
from chatterscope.posts.buckets import DAY
from chatterscope.posts.store import EXTRA, SCHEMA

_PART_POSTS = 16_384
_USUAL_TEXT_BYTES = 150


def write_parts(
    sources: Sequence[Source],
    cleaning: Cleaning,
    parts_path: Path,
    deletions_path: Path,
    version: str = "",
    on_read: Callable[[int], object] = int,
    threads: int = 1,
) -> list[dict[str, Any]]:
    """Returns the index. `version` names the code and settings, which a file's digest includes."""
    schema = pa.schema(
        [
            *(column for column in SCHEMA if column.name != "tokens"),
            *(pa.field(EXTRA + name, pa.string()) for name in cleaning.keep_columns),
        ]
    )
    index: list[dict[str, Any]] = []
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with (
        pa.ipc.new_file(str(parts_path), schema, options=options) as writer,
        pa.ipc.new_file(str(deletions_path), DELETIONS) as deletions,
    ):
        for source in sources:
            tally, parts, days = Tally(), [], Counter[str]()
            notices = deletions.stats.num_record_batches
            cleaned = read_dump(source, cleaning, tally, on_read, threads, deletions.write_table)
            for posts in ahead(cleaned) if threads > 1 else cleaned:
                for first, last, part in _by_days(posts.select(schema.names), days):
                    parts.append((writer.stats.num_record_batches, first, last))
                    writer.write_batch(part)
            origin = asdict(source), tally.sha256, version, cleaning.key.hex()
            index.append(
                {
                    "file": source.path,
                    "digest": xxh3_64_hexdigest(json.dumps(origin).encode()),
                    "parts": parts,
                    "days": days,
                    "deletes": deletions.stats.num_record_batches > notices,
                    "notes": tally.notes(),
                    **vars(tally),
                }
            )
    return index


def open_parts(index: Path, columns: Sequence[str] = ()) -> pa.ipc.RecordBatchFileReader:
    source = pa.OSFile(str(index.with_suffix(".arrow")))
    fields = [*map(pa.ipc.open_file(source).schema.get_field_index, columns)]
    options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
    return pa.ipc.open_file(source, options=options)


def seconds(posts: pa.RecordBatch | pa.Table) -> np.ndarray:
    return posts["time"].cast(pa.int64()).to_numpy() // 1000


def _by_days(
    posts: pa.RecordBatch, days: Counter[str]
) -> Iterator[tuple[str, str, pa.RecordBatch]]:
    """Parts with their first and last UTC day. Adds to `days`, where long texts count for more."""
    day = (seconds(posts) // DAY).astype("datetime64[D]")
    if (day[1:] < day[:-1]).any():
        order = np.argsort(day, kind="stable")
        posts, day = posts.take(order), day[order]
    names, starts, counts = np.unique(day, return_index=True, return_counts=True)
    size = np.add.reduceat(pc.binary_length(posts["text"]).to_numpy().astype(np.int64), starts)
    load = np.maximum(counts, size // _USUAL_TEXT_BYTES)
    days.update(dict(zip(map(str, names), load.tolist(), strict=True)))
    for start in range(0, len(posts), _PART_POSTS):
        first, last = day[start : start + _PART_POSTS][[0, -1]]
        yield str(first), str(last), posts.slice(start, _PART_POSTS)
