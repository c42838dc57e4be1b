"""Posts as a file gives them, before any check: the meeting point of JSON formats and tables."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from chatterscope.dumps.formats.base import Deletion
from chatterscope.tables.rows import Reject

RAW = pa.schema(
    {
        "line": pa.int64(),
        "id": pa.string(),
        "time": pa.string(),
        "server_time": pa.string(),
        "text": pa.string(),
        "marked": pa.string(),  # the text with the platform's own mentions marked, if it has any
        "author": pa.string(),
        "handle": pa.string(),
        "name": pa.string(),
        "lang": pa.string(),
        "repost": pa.bool_(),
        "private": pa.bool_(),
        "ties": pa.list_(pa.string()),  # null: take the handles in the text
        "reply_to": pa.string(),
        "lat": pa.string(),
        "lon": pa.string(),
        "box": pa.list_(pa.float64()),
    }
)

DELETIONS = pa.schema(
    {
        "id": pa.string(),  # null: all of the account
        "author": pa.string(),  # a pseudonym, or null if unknown
        "time": pa.int64(),  # seconds, or 0 if unknown
        "restored": pa.bool_(),  # the account came back
    }
)


def raw_table(size: int = 0, **columns: pa.Array | np.ndarray | list | None) -> pa.Table:
    """A table in the `RAW` schema, with nulls for the columns not given."""
    filled = [
        pa.nulls(size, column.type) if columns.get(column.name) is None else columns[column.name]
        for column in RAW
    ]
    return pa.table(filled, schema=RAW)


@dataclass
class Chunk:
    member: str
    posts: pa.Table = field(default_factory=raw_table)
    rejects: list[Reject] = field(default_factory=list)
    notices: int = 0
    deletions: list[Deletion] = field(default_factory=list)  # what some of the notices say
    skipped: str | None = None  # why this member holds no posts
