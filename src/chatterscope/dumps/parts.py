"""The format of a batch of cleaned dumps: an Arrow file of parts, and a JSON index beside it.

A part is one chunk's posts from one calendar month, so a month can be gathered without reading
any other.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from xxhash import xxh3_64_hexdigest

from chatterscope.dumps.clean import Cleaning
from chatterscope.dumps.discover import Source
from chatterscope.dumps.read import Tally, ahead, read_dump
from chatterscope.posts.store import SCHEMA

PART = pa.schema(
    [
        pa.field("key", pa.uint64()),
        *(column for column in SCHEMA if column.name != "tokens"),
        pa.field("unspaced", pa.bool_()),
    ]
)


def write_parts(
    sources: Sequence[Source],
    cleaning: Cleaning,
    parts_path: Path,
    index_path: Path,
    version: str = "",
    on_read: Callable[[int], object] = int,
    threads: int = 1,
) -> None:
    """`version` names the code and settings, so that a file's digest changes when they do."""
    index: list[dict[str, Any]] = []
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_file(str(parts_path), PART, options=options) as writer:
        written = 0
        for source in sources:
            tally = Tally()
            parts: dict[str, list[int]] = {}
            days: Counter[str] = Counter()
            cleaned = read_dump(source, cleaning, tally, on_read, threads)
            for posts in ahead(cleaned) if threads > 1 else cleaned:
                for month, part in _by_month(posts, days):
                    writer.write_batch(part)
                    parts.setdefault(month, []).append(written)
                    written += 1
            index.append(
                {
                    "file": source.path,
                    "digest": xxh3_64_hexdigest(json.dumps([asdict(source), version]).encode()),
                    "parts": parts,
                    "days": days,
                    "notes": tally.notes(),
                    **vars(tally),
                }
            )
    index_path.write_text(json.dumps(index))


def _by_month(posts: pa.RecordBatch, days: Counter[str]) -> Iterator[tuple[str, pa.RecordBatch]]:
    day = posts["time"].to_numpy().astype("datetime64[D]")
    distinct, counts = np.unique(day, return_counts=True)
    days.update(dict(zip(map(str, distinct), counts.tolist(), strict=True)))
    month = day.astype("datetime64[M]")
    if (month[1:] < month[:-1]).any():
        order = np.argsort(month, kind="stable")
        posts, month = posts.take(order), month[order]
    months, starts, sizes = np.unique(month, return_index=True, return_counts=True)
    for name, start, size in zip(months, starts, sizes, strict=True):
        yield str(name), posts.slice(start, size)
