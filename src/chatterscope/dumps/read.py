"""Read one dump to its end, keeping count of every record, and stop if it makes no sense."""

from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from hashlib import sha256
from typing import TypeVar

import pyarrow as pa

from chatterscope.dumps.chunks import read_chunks
from chatterscope.dumps.clean import (
    BAD_POINTS,
    BAD_TIME,
    NOT_PUBLIC,
    ROUNDED_IDS,
    Cleaning,
    clean,
    clean_deletions,
)
from chatterscope.dumps.discover import Source
from chatterscope.errors import UserError
from chatterscope.tables.rows import ENCODING_ADVICE, NOT_UTF8, Reject
from chatterscope.tables.streams import CutShort
from chatterscope.tables.times import AmbiguousDates, DateOrder, date_order

T = TypeVar("T")

MAX_LISTED_REJECTS = 100_000
_ENOUGH_TO_JUDGE = 100_000
_ADVICE = {
    BAD_TIME: "Check this input's `columns`; a zone that is not recognised needs its `timezone`.",
    "no time": "Check which column this input's `columns` gives as `time`.",
    "no text": "Check which column this input's `columns` gives as `text`.",
}


@dataclass
class Tally:
    """What became of one file's records."""

    counts: Counter[str] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)
    rejects: list[tuple[str, int, str]] = field(default_factory=list)  # member, line, reason
    skipped: list[tuple[str, str]] = field(default_factory=list)  # member, reason
    sha256: str = ""

    def set_aside(self, member: str, rejects: list[Reject]) -> None:
        self.counts["rejected"] += len(rejects)
        self.reasons.update(reject.reason.partition(":")[0] for reject in rejects)
        room = MAX_LISTED_REJECTS - len(self.rejects)
        self.rejects += [(member, *reject) for reject in sorted(rejects)[:room]]

    def notes(self) -> list[str]:
        kinds = (ROUNDED_IDS, BAD_POINTS, NOT_PUBLIC)
        notes = [f"{self.counts[kind]:,} {kind}" for kind in kinds if self.counts[kind]]
        return notes + ["the file is cut short or damaged"] * bool(self.reasons[CutShort.reason])


def read_dump(
    source: Source,
    cleaning: Cleaning,
    tally: Tally,
    on_read: Callable[[int], object] = int,
    threads: int = 1,
    on_deletions: Callable[[pa.Table], object] | None = None,
) -> Iterator[pa.RecordBatch]:
    """A dump's cleaned posts, duplicates still among them. Fills `tally` on the way.

    Deletions are not applied, as they reach across files: `on_deletions` gets them as `DELETIONS`.
    """
    order, checksum = source.dates, sha256()

    def hear(block: bytes) -> None:
        checksum.update(block)
        on_read(len(block))

    chunks = read_chunks(source, hear, list(dict.fromkeys(cleaning.keep_columns)))
    for chunk in ahead(chunks) if threads > 1 else chunks:
        if chunk.skipped:
            tally.skipped.append((chunk.member, chunk.skipped))
        tally.counts["records"] += len(chunk.posts) + len(chunk.rejects) + chunk.notices
        tally.counts["notices"] += chunk.notices
        if chunk.deletions and on_deletions:
            on_deletions(clean_deletions(chunk.deletions, cleaning))
        if len(chunk.posts):
            try:
                posts, rejects, counts = clean(chunk.posts, cleaning, source.timezone, order)
            except AmbiguousDates as doubt:
                order = _proven_order(source, doubt)
                posts, rejects, counts = clean(chunk.posts, cleaning, source.timezone, order)
            tally.counts.update(counts)
            chunk.rejects += rejects
            if len(posts):
                yield posts
        tally.set_aside(chunk.member, chunk.rejects)
        if tally.counts["rejected"] > max(_ENOUGH_TO_JUDGE, 0.99 * tally.counts["records"]):
            break
    _judge(source, tally)
    tally.sha256 = checksum.hexdigest()


def ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, with the next one made in another thread meanwhile."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def _proven_order(source: Source, doubt: AmbiguousDates) -> DateOrder:
    """Search the whole file for a date, such as 31/01, that can be read in only one way."""
    try:
        orders = {date_order(chunk.posts["time"].combine_chunks()) for chunk in read_chunks(source)}
        proven = [order for order in orders if order]
        if len(proven) == 1:
            return proven[0]
    except AmbiguousDates as conflict:
        doubt = conflict
    raise UserError(
        f"{source.path}: {doubt}. Give this input `dates: day-first` or `dates: month-first`."
    )


def _judge(source: Source, tally: Tally) -> None:
    records = tally.counts["records"]

    def first(kind: str) -> str:
        examples = (f"line {line}: {why}" for _, line, why in tally.rejects if why.startswith(kind))
        return next(examples, kind)

    # One damaged byte is a bad record. More is another encoding, and would bias what is kept.
    misencoded = tally.reasons[NOT_UTF8]
    if misencoded > max(1, records / 1000) or misencoded > records / 5:
        raise UserError(f"{source.path}, {first(NOT_UTF8)}: {ENCODING_ADVICE}.")
    unreadable = tally.counts["rejected"] - tally.reasons[CutShort.reason]
    if unreadable > records / 2:
        [(kind, _)] = tally.reasons.most_common(1)
        raise UserError(
            f"{source.path}: {unreadable:,} of {records:,} records are unreadable, as on "
            f"{first(kind)}. {_ADVICE.get(kind, 'Mend the file, or take it out of `inputs`.')}"
        )
    if tally.counts[BAD_POINTS] > max(1, tally.counts["points"]):
        raise UserError(
            f"{source.path}: most of its points are unreadable or off the globe. They must be in "
            "degrees; if latitude and longitude are swapped, say so in this input's `columns`."
        )
