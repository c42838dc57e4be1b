"""The format of `posts/*.parquet`: one file for each calendar month."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "time": pa.timestamp("ms", "UTC"),
        "author": pa.string(),  # pseudonym of the account's id, or else of its handle
        "handle": pa.string(),  # pseudonym of its handle, which is all that some mentions give
        "news": pa.bool_(),
        "text": pa.string(),
        "tokens": pa.list_(pa.dictionary(pa.int32(), pa.string())),
        "lang": pa.string(),
        "lat": pa.float64(),
        "lon": pa.float64(),
        "box": pa.list_(pa.float64()),  # west, south, east, north of the tagged place
        "ties": pa.list_(pa.string()),  # pseudonyms of the accounts mentioned or replied to
    }
)
_TOKENS = "tokens.list.element"

Day = date | str | None


def write_posts(path: Path, tables: Iterable[pa.Table]) -> None:
    with pq.ParquetWriter(
        path,
        SCHEMA,
        compression="snappy",
        use_dictionary=[_TOKENS, "lang"],
        dictionary_pagesize_limit=1 << 28,
        write_statistics=["time", "lat", "lon"],
        store_schema=False,  # so that other programs see tokens as plain strings
    ) as writer:
        for table in tables:
            writer.write_table(table.select(SCHEMA.names))


def month_paths(folder: Path) -> list[Path]:
    return sorted(folder.glob("????-??.parquet"))


def scan_posts(
    paths: Iterable[Path], columns: Sequence[str], start: Day = None, end: Day = None
) -> Iterator[pa.Table]:
    """The posts from day `start` to day `end`, both included, a row group at a time."""
    for path in paths:
        with pq.ParquetFile(path, read_dictionary=[_TOKENS]) as file:
            for group in range(file.num_row_groups):
                names = list(dict.fromkeys([*columns, "time"]))
                table = between(file.read_row_group(group, names, use_threads=False), start, end)
                if len(table):
                    yield table.select(columns).cast(_schema(columns))


def gather(tables: Iterable[pa.Table], columns: Sequence[str]) -> pa.Table:
    return pa.concat_tables([_schema(columns).empty_table(), *tables])


def pick_posts(tables: Iterable[pa.Table], columns: Sequence[str], rows: np.ndarray) -> pa.Table:
    """The posts at the sorted places `rows` of a scan."""
    picked, scanned = [], 0
    for table in tables:
        here = rows[(rows >= scanned) & (rows < scanned + len(table))]
        picked.append(table.take(here - scanned))
        scanned += len(table)
        if scanned > rows.max(initial=0):
            break
    return gather(picked, columns)


def between(posts: pa.Table, start: Day, end: Day) -> pa.Table:
    if start:
        posts = posts.filter(pc.greater_equal(posts["time"], _midnight(start)))
    if end:
        posts = posts.filter(pc.less(posts["time"], _midnight(end) + timedelta(days=1)))
    return posts


def account_numbers(authors: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """Number accounts by first appearance, so that no result depends on the pseudonym key.

    A post without an author counts as an account of its own.
    """
    if isinstance(authors, pa.ChunkedArray):
        authors = authors.combine_chunks()
    coded = pc.dictionary_encode(authors)
    numbers = coded.indices.fill_null(-1).to_numpy(zero_copy_only=False, writable=True)
    unknown = numbers < 0
    numbers[unknown] = len(coded.dictionary) + np.arange(unknown.sum())
    return numbers


def _schema(columns: Sequence[str]) -> pa.Schema:
    return pa.schema([SCHEMA.field(name) for name in columns])


def _midnight(day: date | str) -> datetime:
    return datetime.combine(date.fromisoformat(str(day)), time(), UTC)
