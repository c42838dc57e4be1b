"""What a stage learns about some posts: a Parquet file with their `key` and `time`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from chatterscope.posts.store import Posts


def rows_for(posts: Posts, path: Path, columns: Sequence[str]) -> tuple[np.ndarray, pa.Table]:
    """The places of those of `posts` that the table knows, and their rows. They join by key."""
    with pq.ParquetFile(path) as file:
        time = file.schema.names.index("time")
        first, last = posts["time"][[0, -1]].tolist()
        ranges = (file.metadata.row_group(n).column(time) for n in range(file.num_row_groups))
        groups = [
            number
            for number, held in enumerate(ranges)
            if held.num_values
            and held.statistics.min.timestamp() <= last
            and held.statistics.max.timestamp() >= first
        ]
        table = file.read_row_groups(groups, ["key", *columns], use_threads=False)
    row = pc.index_in(pa.array(posts["key"]), table["key"].combine_chunks())
    return pc.indices_nonzero(row.is_valid()).to_numpy().astype(int), table.take(row.drop_null())
