"""Write the store as `posts/{month}.parquet`, for other programs to read."""

from collections.abc import Callable, Iterator
from itertools import chain, groupby
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from chatterscope.posts.buckets import BucketSize
from chatterscope.posts.store import EXTRA, FACTS, SCHEMA, Posts, Store

_MONTHS = BucketSize(1, "month")
_GROUP_POSTS = 200_000


def write_months(store: Store, path_of: Callable[[str], Path]) -> None:
    """Months are UTC months, whatever the study's zone."""
    parts = (part for posts in store.scan() for part in posts.by_bucket(_MONTHS))
    for month, held in groupby(parts, key=lambda part: part[0]):
        tables = (table for _, posts in held for table in _row_groups(posts))
        first = next(tables)
        with pq.ParquetWriter(
            path_of(_MONTHS.name(month)[:7]),
            first.schema,
            compression="snappy",
            use_dictionary=["tokens.list.element", "lang"],
            dictionary_pagesize_limit=1 << 28,
            write_statistics=["time", "lat", "lon"],
            store_schema=False,  # so that other programs see tokens as plain strings
        ) as writer:
            for table in chain([first], tables):
                writer.write_table(table)


def _row_groups(posts: Posts) -> Iterator[pa.Table]:
    extra = [name for name in posts.shard.text_columns if name.startswith(EXTRA)]
    for start in range(0, len(posts), _GROUP_POSTS):
        some = posts.part(start, _GROUP_POSTS)
        columns = {name: _column(some, name) for name in (*SCHEMA.names, *extra)}
        yield pa.table({name.removeprefix(EXTRA): cells for name, cells in columns.items()})


def _column(posts: Posts, name: str) -> pa.Array:
    if name == "tokens":
        return posts.words().token_lists()
    if name not in FACTS:
        return posts.texts(name)
    values = posts[name] * np.int64(1000) if name == "time" else posts[name]
    return pa.array(values, SCHEMA.field(name).type, from_pandas=True)
