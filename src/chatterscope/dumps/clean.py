"""Check, filter and pseudonymise a chunk of raw posts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from chatterscope.dumps import accounts, languages
from chatterscope.dumps.formats.base import Deletion
from chatterscope.dumps.raw import DELETIONS
from chatterscope.posts.buckets import DAY
from chatterscope.posts.store import EXTRA, PLATFORM_ID_LENGTH
from chatterscope.posts.text import unescape
from chatterscope.tables.numbers import parse_numbers
from chatterscope.tables.rows import Reject, changed_where, flags, null_where
from chatterscope.tables.times import UNREADABLE, DateOrder, from_local, parse_times

MAX_TEXT_BYTES = 200_000
BAD_TIME = "unreadable time"
ROUNDED_IDS = "ids were rounded by a spreadsheet, so those posts got new ids"
BAD_POINTS = "points are unreadable or off the globe, so those posts have none"
NOT_PUBLIC = "posts were not public (followers-only, direct or protected), so were filtered out"

_EARLIEST = int(datetime(1971, 1, 1, tzinfo=UTC).timestamp())  # 1970 is a missing time's zero


@dataclass
class Cleaning:
    """The choices that apply to every input."""

    key: bytes
    languages: Sequence[str] = ()
    keep_reposts: bool = False
    timezone: str = "UTC"
    news: Sequence[str] = ()
    not_news: Sequence[str] = ()
    exclude: Sequence[str] = ()
    keep_columns: Sequence[str] = ()


def clean(
    raw: pa.Table, cleaning: Cleaning, timezone: str | None = None, order: DateOrder | None = None
) -> tuple[pa.RecordBatch, list[Reject], Counter[str]]:
    """The posts to keep, the records set aside, and counts of what else happened.

    Each post carries a `key` that it shares with its duplicates.
    """
    posts = raw.combine_chunks().to_batches()[0]
    seconds = _times(posts, timezone, order)
    rejects, sound = _rejects(posts, seconds)
    moment = seconds if timezone else _dates_in_zone(posts["time"], seconds, cleaning.timezone)
    posts = posts.drop_columns(["time", "server_time"]).append_column("seconds", pa.array(seconds))
    posts = posts.append_column("moment", pa.array(moment))  # no part of the key
    private = sound & flags(posts["private"])
    sound &= ~private
    reposts = sound & flags(posts["repost"]) & (not cleaning.keep_reposts)
    counts = Counter(reposts=int(reposts.sum()))
    counts[NOT_PUBLIC] = int(private.sum())
    posts = _subset(posts, sound & ~reposts)

    pseudonyms = accounts.Pseudonyms(cleaning.key)
    identity = pc.coalesce(_whole_number(posts["author"]), posts["handle"])
    handle = pseudonyms(posts["handle"])
    author = pseudonyms(identity) if posts["author"].null_count < len(posts) else handle

    def listed(names: Sequence[str]) -> np.ndarray:
        if not names:
            return np.zeros(len(posts), bool)
        known = pseudonyms(names)
        return flags(pc.or_(pc.is_in(author, known), pc.is_in(handle, known)))

    text = _plain(posts["text"])
    masked, mentioned = accounts.mask_mentions(text)
    if posts["marked"].null_count < len(posts):
        better = accounts.mask_marked(_plain(posts["marked"].drop_null()))
        masked = pc.replace_with_mask(masked, posts["marked"].is_valid(), better)
    ties = accounts.distinct_ties(pc.coalesce(posts["ties"], mentioned), posts["reply_to"])
    news = accounts.looks_like_news(posts["handle"]) | accounts.looks_like_news(posts["name"])
    lang, wanted = _languages(posts["lang"], text, cleaning.languages)
    ids, keys, counts[ROUNDED_IDS] = _ids_and_keys(posts["id"], posts["seconds"], identity, text)
    lat, lon, counts[BAD_POINTS] = _points(posts["lat"], posts["lon"])
    counts["points"] = len(lat) - lat.null_count

    cleaned = pa.record_batch(
        {
            "key": keys,
            "id": ids,
            "time": pa.array(posts["moment"].to_numpy() * 1000, pa.timestamp("ms", "UTC")),
            "author": author,
            "handle": handle,
            "news": (news | listed(cleaning.news)) & ~listed(cleaning.not_news),
            "text": masked,
            "lang": lang,
            "lat": lat,
            "lon": lon,
            "box": posts["box"],
            "ties": pa.ListArray.from_arrays(ties.offsets, pseudonyms(ties.values)),
            **{name: posts[name] for name in posts.schema.names if name.startswith(EXTRA)},
        }
    )
    wanted &= ~listed(cleaning.exclude)
    counts["filtered"] = int((~wanted).sum()) + counts[NOT_PUBLIC]
    return _subset(cleaned, wanted), rejects, counts


def clean_deletions(deletions: Sequence[Deletion], cleaning: Cleaning) -> pa.Table:
    """The `DELETIONS` table, with ids and accounts spelt as `clean` spells them."""

    def column(name: str) -> pa.Array:
        values = (getattr(deletion, name) for deletion in deletions)
        return pa.array([str(value) if value else None for value in values], pa.string())

    # Any order will do, as no platform writes a date that needs one.
    seconds = np.maximum(parse_times(column("time"), order="day-first"), 0)
    authors = accounts.Pseudonyms(cleaning.key)(column("author"))
    restored = [deletion.restored for deletion in deletions]
    return pa.table([column("id"), authors, seconds, restored], schema=DELETIONS)


def _plain(texts: pa.Array) -> pa.Array:
    texts = unescape(texts)
    return changed_where(texts, pc.match_substring_regex(texts, r"\x00"), _without_nul)


def _subset(posts: pa.RecordBatch, keep: np.ndarray) -> pa.RecordBatch:
    return posts if keep.all() else posts.filter(keep)


def _without_nul(texts: pa.Array) -> pa.Array:
    return pc.utf8_trim_whitespace(pc.replace_substring(texts, "\0", " "))


def _times(posts: pa.RecordBatch, timezone: str | None, order: DateOrder | None) -> np.ndarray:
    seconds = parse_times(posts["time"], timezone, order)
    if posts["server_time"].null_count == len(posts):
        return seconds
    server = parse_times(posts["server_time"])
    wrong = (seconds < _EARLIEST) | (seconds > server + DAY)
    return np.where(wrong & (server != UNREADABLE), server, seconds)


def _dates_in_zone(cells: pa.Array, seconds: np.ndarray, timezone: str) -> np.ndarray:
    """A date without a clock is that day in the study's zone. UTC's midnight may be another."""
    if timezone == "UTC":
        return seconds
    is_date = (
        (seconds > 0) & (seconds % DAY == 0) & ~flags(pc.match_substring_regex(cells, r":|\d{9}"))
    )
    return np.where(is_date, from_local(np.where(is_date, seconds, 0), timezone), seconds)


def _rejects(posts: pa.RecordBatch, seconds: np.ndarray) -> tuple[list[Reject], np.ndarray]:
    latest = datetime(datetime.now(UTC).year + 2, 1, 1, tzinfo=UTC).timestamp()
    faults = {
        "no time": flags(posts["time"].is_null()) & (seconds == UNREADABLE),
        BAD_TIME + ": {!r:.42}": seconds == UNREADABLE,
        "impossible date: {!r:.42}": (seconds < _EARLIEST) | (seconds >= latest),
        "no text": flags(posts["text"].is_null()),
        f"a text longer than the limit of {MAX_TEXT_BYTES:,} bytes": flags(
            pc.greater(pc.binary_length(posts["text"]), MAX_TEXT_BYTES)
        ),
    }
    rejects = []
    sound = np.ones(len(posts), bool)
    for reason, faulty in faults.items():
        for row in posts.select(["line", "time"]).filter(faulty & sound).to_pylist():
            rejects.append(Reject(row["line"], reason.format(row["time"])))
        sound &= ~faulty
    return rejects, sound


def _languages(
    labels: pa.Array, text: pa.Array, chosen: Sequence[str]
) -> tuple[pa.Array, np.ndarray]:
    """Each post's language, and whether it is wanted. A post too short to tell is."""
    lang = languages.language_codes(labels)
    if not chosen:
        return lang, np.ones(len(lang), bool)
    unlabelled = lang.is_null()
    lang = changed_where(lang, unlabelled, lambda _: languages.detect(text.filter(unlabelled)))
    codes = languages.language_codes(pa.array(chosen))
    return lang, flags(pc.or_(lang.is_null(), pc.is_in(lang, codes)))


def _whole_number(ids: pa.Array) -> pa.Array:
    """`12.0` as `12`, as a table with blanks among its ids is often saved."""
    return changed_where(ids, pc.ends_with(ids, ".0"), lambda s: pc.utf8_slice_codeunits(s, 0, -2))


def _fits_a_float(ids: pa.Array) -> pa.Array:
    """A long id that a float holds exactly has most likely been through one."""
    return pa.array([int(id[:-2]) == float(id) for id in ids.to_pylist()])


def _ids_and_keys(
    ids: pa.Array, seconds: pa.Array, identity: pa.Array, text: pa.Array
) -> tuple[pa.Array, np.ndarray, int]:
    rounded = pc.match_substring_regex(ids, r"^\d([.,]\d+)?[eE]\+\d\d$")
    pointed = pc.match_substring_regex(ids, r"^\d{17,30}\.0$")
    rounded = changed_where(rounded, pointed, lambda _: _fits_a_float(ids.filter(pointed)))
    ids = _whole_number(null_where(ids, rounded))
    # A short id may be a row number that another file uses too, so its text must agree as well.
    unique = pc.greater_equal(pc.binary_length(ids), PLATFORM_ID_LENGTH).fill_null(False)
    parts = pc.coalesce(ids, identity, ""), pc.if_else(unique, "", text), seconds.cast(pa.string())
    joined = pc.binary_join_element_wise(*parts, "\0").cast(pa.binary())
    keys = np.fromiter(map(xxh3_64_intdigest, np.asarray(joined)), np.uint64, len(ids))

    def from_keys(_: pa.Array) -> pa.Array:
        return pa.array([f"p{key:016x}" for key in keys[flags(ids.is_null())].tolist()])

    return changed_where(ids, ids.is_null(), from_keys), keys, int(flags(rounded).sum())


def _points(lats: pa.Array, lons: pa.Array) -> tuple[pa.Array, pa.Array, int]:
    lat, lon = parse_numbers(lats), parse_numbers(lons)
    on_globe = (np.abs(lat) <= 90) & (np.abs(lon) <= 180)
    absent = ~on_globe | ((lat == 0) & (lon == 0))
    unreadable = flags(pc.or_(lats.is_valid(), lons.is_valid())) & ~on_globe
    return pa.array(lat, mask=absent), pa.array(lon, mask=absent), int(unreadable.sum())
