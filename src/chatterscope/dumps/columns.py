"""Find posts in a table by its headers: the usual ones, and those of the common exporters."""

import re
from collections.abc import Mapping, Sequence
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.dumps.extras import extras_of_rows, with_extras
from chatterscope.dumps.raw import raw_table
from chatterscope.tables.numbers import NUMBER, without_missing
from chatterscope.tables.reader import find_column
from chatterscope.tables.rows import Rows, changed_where, flags, header_key, null_where

# In order of preference.
HEADERS = {
    "id": "id_str tweet_id_str status_id tweet_id post_id id message_id uri",
    "time": "created_at timestamp_utc created_utc tweet_created_at datetime date_time timestamp "
    "posted_at posted_time published_at created tweet_date post_date date time",
    "text": "extended_tweet.full_text full_text raw_content text tweet_text tweet post_text "
    "content message body post",
    "author": "user.id_str from_user_id_str author_id user_id from_user_id account_id",
    "handle": "user.screen_name screen_name author.username from_user username handle user author "
    "account",
    "name": "author.name display_name",
    "lang": "lang language tweet_language",
    "lat": "lat latitude",
    "lon": "lon lng long longitude",
    "repost": "is_retweet is_repost referenced_tweets.retweeted.id retweeted_id "
    "retweeted_status_id retweeted_status.id_str retweet_status_id",
    "reply_to": "in_reply_to_user_id_str in_reply_to_user_id reply_to_user_id to_userid",
}
# A point in one cell: the header, what precedes its first number, and which number comes first.
_PAIRS = [
    ("geo.coordinates.coordinates", r"\[", "lon"),  # twarc-csv
    ("coordinates.coordinates", r"\[", "lon"),
    ("coords_coords", r"^(?:c\()?", "lon"),  # rtweet
    ("geo_coords", r"^(?:c\()?", "lat"),
    ("geo_coordinates", r"^(?:loc: ?|\[)?", "lat"),  # TAGS
    ("place", r"^\{.type.: .Point.*\[", "lat"),  # twint
    ("coordinates", r"(?:^|Point.*)\[", "lon"),
    ("geo", r"(?:^|Point.*)\[", "lat"),
]
# Mentioned accounts: the header, and the pattern of an account's id in its cell.
_MENTIONS = {
    "entities.mentions": r'"start": ?\d+,(?:[^{}]*?)"id": ?"(\d+)"',  # twarc-csv
    "mentions_user_id": r"(\d+)",  # rtweet
    "mentioned_ids": r"(\d+)",
    "entities_str": r'"screen_name":"\w+","name":"[^{}]*?","id":(\d+)',  # TAGS
}
# Posts that are not public: the header, and the values that say so.
_PRIVATE = {
    "visibility": ["private", "direct"],
    "reblog.visibility": ["private", "direct"],
    **{
        header: ["true", "t", "1"] for header in ("protected", "user.protected", "author.protected")
    },
}
_BOXES = ["geo.geo.bbox", "bbox_coords", "place_coordinates"]
_CLOCK_ONLY = r"^\d\d?[:.]\d\d([:.]\d\d)?[^-/]*([-+]\d\d:?\d\d)?$"


def find_columns(keys: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
    """The header of each field that a table has, with the user's `chosen` headers first."""
    found = {}
    for field, usual in HEADERS.items():
        own = [chosen[field]] if field in chosen else []
        if key := find_column(keys, [*own, *usual.split()]):
            found[field] = key
    if "author" in chosen and "handle" not in chosen and header_key(chosen["author"]) in keys:
        found["handle"] = found["author"]
    return found


def holds_posts(keys: Sequence[str], chosen: Mapping[str, str]) -> bool:
    return {"text", "time"} <= find_columns(keys, chosen).keys()


def posts_of_rows(rows: Rows, chosen: Mapping[str, str], extras: Sequence[str] = ()) -> pa.Table:
    """The rows in the `RAW` schema, without the empty ones and without repeats of the header."""
    found = find_columns(list(rows.columns), chosen)
    cells = {field: rows.cells(key) for field, key in found.items()}
    for field in cells.keys() - {"text"}:
        cells[field] = without_missing(cells[field])
    if "text" not in chosen:
        cells["text"] = _whole_text(rows, cells["text"])
    repeated_header = _is_header(cells["time"], found["time"])
    cells["time"] = _whole_time(rows, cells["time"], found["time"])
    cells["repost"] = _is_repost(rows, cells.get("repost"), cells["text"])
    if "coordscoords" in rows.columns or "statusid" in rows.columns:
        for field in cells.keys() & {"id", "author", "reply_to"}:
            cells[field] = pc.replace_substring_regex(cells[field], r"^x(\d+)$", r"\1")
    if not {"lat", "lon"} <= cells.keys():
        cells["lat"], cells["lon"] = _point(rows)
    cells["private"] = _is_private(rows)
    posts = raw_table(len(rows.lines), line=rows.lines, ties=_ties(rows), box=_box(rows), **cells)
    posts = with_extras(posts, extras, extras_of_rows(rows, extras))
    dropped = rows.blank(flags(cells["time"].is_null())) | flags(repeated_header)
    return posts.filter(~dropped) if dropped.any() else posts


def _optional(rows: Rows, header: str) -> pa.Array | None:
    key = header_key(header)
    return without_missing(rows.cells(key)) if key in rows.columns else None


def _is_header(times: pa.Array, key: str) -> pa.Array:
    """Files that were joined end to end repeat their header."""
    undated = pc.invert(pc.ascii_is_decimal(pc.utf8_slice_codeunits(times, 0, 1)))
    gap = r"[[:punct:]\s\x{FEFF}]*"  # a Unicode class takes longer to compile than a file to read
    pattern = f"(?i)^{gap}{gap.join(key)}$"
    return changed_where(
        undated, undated, lambda _: pc.match_substring_regex(times.filter(undated), pattern)
    )


def _whole_text(rows: Rows, text: pa.Array) -> pa.Array:
    for header in ("retweet_text", "retweeted_status.full_text"):
        if (original := _optional(rows, header)) is not None:
            text = pc.coalesce(original, text)
    for key in ("fulltext", "text"):  # only long posts fill the longer column
        if text.null_count and key in rows.columns:
            text = pc.coalesce(text, rows.cells(key))
    if "referencedtweetsretweetedid" in rows.columns or "twarcversion" in rows.columns:
        text = pc.replace_substring(text, "\\n", "\n")
    return text


def _whole_time(rows: Rows, time: pa.Array, key: str) -> pa.Array:
    """Join a date to the clock time and zone in the columns beside it."""
    date, clock = _optional(rows, "date"), _optional(rows, "time")
    is_twint = _is_twint(rows)
    if date is None or clock is None or not (key == "date" or is_twint):
        return time
    if is_twint and pc.all(pc.ascii_is_decimal(time)).as_py():
        return time  # older versions give Unix time
    clock = null_where(clock, pc.invert(pc.match_substring_regex(clock, _CLOCK_ONLY)))
    # A workbook gives a date as its midnight.
    day = pc.replace_substring_regex(date, r"[ T]00:00:00$", "")
    stamp = pc.binary_join_element_wise(day, clock, " ")
    if is_twint:
        stamp = pc.coalesce(pc.binary_join_element_wise(stamp, rows.cells("timezone"), " "), stamp)
    return pc.if_else(pc.match_substring(day, ":"), date, pc.coalesce(stamp, date))


def _is_repost(rows: Rows, marks: pa.Array | None, text: pa.Array) -> pa.Array:
    if marks is not None:
        denied = pc.match_substring_regex(marks, r"(?i)^(false|f|no|n|0|0\.0)$")
        return pc.invert(denied).fill_null(False)
    if _is_twint(rows) and "retweet" in rows.columns:
        return pc.equal(pc.ascii_lower(rows.cells("retweet")), "true").fill_null(False)
    return pc.starts_with(text, "RT @").fill_null(False)


def _is_private(rows: Rows) -> pa.Array | None:
    marks = [
        pc.is_in(pc.ascii_lower(cells), pa.array(values))
        for header, values in _PRIVATE.items()
        if (cells := _optional(rows, header)) is not None
    ]
    return reduce(pc.or_, marks) if marks else None


def _is_twint(rows: Rows) -> bool:
    return {"tweet", "timezone", "conversationid"} <= rows.columns.keys()


def _point(rows: Rows) -> tuple[pa.Array | None, pa.Array | None]:
    lats, lons = [], []
    for header, before, first in _PAIRS:
        if (cells := _optional(rows, header)) is not None:
            second = "lat" if first == "lon" else "lon"
            pattern = rf"{before} *(?P<{first}>{NUMBER})[,| ]+(?P<{second}>{NUMBER}) *(?:[\])]|$)"
            numbers = pc.extract_regex(cells, pattern)
            lats.append(pc.struct_field(numbers, "lat"))
            lons.append(pc.struct_field(numbers, "lon"))
    return (pc.coalesce(*lats), pc.coalesce(*lons)) if lats else (None, None)


def _ties(rows: Rows) -> list[list[str] | None] | None:
    for header, pattern in _MENTIONS.items():
        if (cells := _optional(rows, header)) is not None:
            return [re.findall(pattern, cell or "") or None for cell in cells.to_pylist()]
    return None


def _box(rows: Rows) -> list[list[float] | None] | None:
    def bounds(cell: str | None, lons_first: bool) -> list[float] | None:
        numbers = [float(number) for number in re.findall(NUMBER, cell or "")]
        if len(numbers) < 4:
            return None
        if len(numbers) == 4:
            return numbers
        lons, lats = (numbers[:4], numbers[4:]) if lons_first else (numbers[::2], numbers[1::2])
        return [min(lons), min(lats), max(lons), max(lats)]

    for header in _BOXES:
        if (cells := _optional(rows, header)) is not None:
            return [bounds(cell, header == "bbox_coords") for cell in cells.to_pylist()]
    return None
