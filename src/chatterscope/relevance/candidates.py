"""Find a topic's candidates: posts that hold a keyword, from accounts that are not news."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.posts.coded import Coded
from chatterscope.posts.store import gather
from chatterscope.relevance.keywords import Pattern, folded, holds_keyword
from chatterscope.tables.rows import flags

COLUMNS = ["id", "time", "text", "tokens", "news"]


def find_candidates(
    tables: Iterable[pa.Table],
    keywords: Sequence[Pattern],
    labelled_ids: Sequence[str],
    keep_news: bool,
) -> tuple[pd.DataFrame, pa.ChunkedArray]:
    """The posts that hold a keyword or a label, and the candidates' tokens.

    The index is a post's place among all that were scanned.
    """
    ids = pa.array(labelled_ids, pa.string())
    parts, rows, hits = [], [np.zeros(0, int)], [np.zeros(0, bool)]
    scanned = 0
    for table in tables:
        hit = holds_keyword(folded(Coded.of(table["tokens"])), keywords)
        keep = hit | flags(pc.is_in(table["id"], ids))
        parts.append(table.filter(keep))
        rows.append(scanned + np.flatnonzero(keep))
        hits.append(hit[keep])
        scanned += len(table)
    kept = gather(parts, COLUMNS)
    posts = kept.drop_columns("tokens").to_pandas().set_index(np.concatenate(rows))
    posts["news"] &= not keep_news
    posts["candidate"] = np.concatenate(hits) & ~posts["news"]
    return posts, kept["tokens"].filter(posts["candidate"].to_numpy())
