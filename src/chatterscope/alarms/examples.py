"""Quotations for a bucket's terms: by different accounts, and safe to share."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from chatterscope.alarms.evidence import holders
from chatterscope.alarms.term_row import TermRow
from chatterscope.embeddings.counts import Bucket
from chatterscope.posts.buckets import BucketSize, Span
from chatterscope.posts.coded import positions
from chatterscope.posts.masking import masked
from chatterscope.posts.store import Store
from chatterscope.posts.text import fold, fold_all
from chatterscope.posts.words import Words

EXAMPLES = 3
_CANDIDATES = 30
_SEARCHED = 3000  # of a term's posts in one shard


def candidates(
    bucket: Bucket, vocabulary: pa.Array, terms: Sequence[str], watched: np.ndarray
) -> list[list[int]]:
    """For each term, the keys of one post for each of some accounts. The `watched` come first."""
    numbers, done = positions(terms, vocabulary), 0
    found: list[list[tuple[bool, int, int]]] = [[] for _ in terms]
    for texts in bucket.texts(vocabulary) if len(terms) else ():
        row, post = holders(texts, numbers)
        plain = ~watched[post + done]
        order = np.lexsort([plain, row])
        edges = np.searchsorted(row, np.arange(len(terms) + 1)).tolist()
        for own, first, last in zip(found, edges, edges[1:], strict=False):
            some = order[first:last][:_SEARCHED]
            columns = plain[some], texts.account[post[some]], texts.key[post[some]]
            own[:] = _one_each([*own, *zip(*(column.tolist() for column in columns), strict=True)])
        done += len(texts.key)
    return [[key for _, _, key in own] for own in found]


def add_quotations(rows: Sequence[TermRow], store: Store, size: BucketSize, segment: bool) -> None:
    """Give each row the first of its candidates that still hold its term once they are masked."""
    for tried in (slice(EXAMPLES), slice(EXAMPLES, None)):
        asked = [
            (row, key) for row in rows if len(row.examples) < EXAMPLES for key in row.keys[tried]
        ]
        if not asked:
            break
        first, last = (size.span(size.named(row.bucket)) for row, _ in (asked[0], asked[-1]))
        keys = np.array([key for _, key in asked], np.uint64)
        texts = store.texts_of(keys, Span(first.start, last.end))
        safe = masked(pa.array(texts.values(), pa.string()))
        posts = Words.of(safe, segment=segment).coded()
        folded, edges = fold_all(posts.terms).take(posts.tokens).to_pylist(), posts.offsets.tolist()
        place = {key: at for at, key in enumerate(texts)}
        for row, key in asked:
            at = place[key]
            if len(row.examples) < EXAMPLES and fold(row.term) in folded[edges[at] : edges[at + 1]]:
                row.examples.append(safe[at])
    for row in rows:
        row.keys = []


def _one_each(posts: list[tuple[bool, int, int]]) -> list[tuple[bool, int, int]]:
    by_account: dict[int, tuple[bool, int, int]] = {}
    for post in sorted(posts, key=lambda post: post[0]):
        by_account.setdefault(post[1], post)
    return list(by_account.values())[:_CANDIDATES]
