"""Find the posts that any dump's notices delete, by themselves or with their account."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.dumps.formats.mastodon import LOCAL_ID
from chatterscope.dumps.parts import open_parts, seconds
from chatterscope.posts.buckets import DAY
from chatterscope.tables.rows import flags

_LOCAL = LOCAL_ID.format("")
_PARTS_AT_A_TIME = 60  # as each look-up hashes all the notices again


def deletions_path(index: Path) -> Path:
    return index.with_suffix(".deletions.arrow")


def deleted_posts(indexes: Sequence[Path], deleting: Sequence[Path]) -> tuple[np.ndarray, Counter]:
    """Their keys, and the sum of each day's. `deleting` are the batches that hold notices."""
    keys, days = [np.zeros(0, np.uint64)], Counter[str]()
    if not deleting:
        return keys[0], days
    notices = pa.concat_tables(pa.ipc.open_file(deletions_path(i)).read_all() for i in deleting)
    of_posts = notices.filter(notices["id"].is_valid())
    ids, authors = (of_posts[name].combine_chunks() for name in ("id", "author"))
    accounts = _closed_accounts(notices.filter(notices["id"].is_null()))
    by_local_number = pc.any(pc.starts_with(ids, _LOCAL)).as_py()
    for index in indexes:
        parts = open_parts(index, ["key", "id", "author", "time", "text"])
        for first in range(0, parts.num_record_batches, _PARTS_AT_A_TIME):
            numbers = range(parts.num_record_batches)[first : first + _PARTS_AT_A_TIME]
            posts = pa.Table.from_batches(map(parts.get_batch, numbers))
            notice = pc.index_in(posts["id"], ids)
            if by_local_number:
                ending = pc.replace_substring_regex(posts["id"], f"^.*({_LOCAL}[^/]*)$", r"\1")
                notice = pc.coalesce(notice, pc.index_in(ending, ids))
            # Another dump's row number may equal the id, so the author must not disagree.
            same_author = pc.equal(authors.take(notice), posts["author"]).fill_null(True)
            gone = flags(pc.and_(notice.is_valid(), same_author))
            gone = gone & flags(pc.not_equal(posts["text"], ""))  # as Reddit's own notices are
            posts = posts.filter(gone | flags(pc.is_in(posts["author"], accounts)))
            keys.append(posts["key"].to_numpy())
            day = (seconds(posts) // DAY).astype("datetime64[D]").astype(str)
            for name, key in zip(day.tolist(), keys[-1].tolist(), strict=True):
                days[name] += key
    return np.concatenate(keys), days


def _closed_accounts(notices: pa.Table) -> pa.Array:
    """Those whose last notice does not restore them."""
    ordered = notices.sort_by([("time", "ascending"), ("restored", "descending")])
    last = dict(zip(*(ordered[name].to_pylist() for name in ("author", "restored")), strict=True))
    return pa.array([name for name, restored in last.items() if name and not restored], pa.string())
