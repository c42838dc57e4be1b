"""Dates and times as people and exporters spell them, to seconds since 1970 (UTC)."""

import re
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.errors import UserError
from chatterscope.tables.rows import flags, null_where

DateOrder = Literal["day-first", "month-first"]

UNREADABLE = np.iinfo(np.int64).min
_CLOCK = (
    r"(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d)(?:[.,]\d+)?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
)
_THEN_CLOCK = rf"(?:(?:t|[ ,_·-]+(?:at )?){_CLOCK} ?(?P<zone>.*))?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_MONTH = r"(?P<name>[a-z]{3})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_EITHER_ORDER = r"(?P<first>\d\d?)[-/.] ?(?P<next>\d\d?)[-/.] ?(?P<year>\d{4}|\d\d)" + _THEN_CLOCK
_SPELLINGS = [
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)" + _THEN_CLOCK,
    rf"{_WEEKDAY}{_MONTH} +{_DAY} {_CLOCK} (?:(?P<zone>\S+) )?(?P<year>\d{{4}})",
    _EITHER_ORDER,
    rf"{_WEEKDAY}{_DAY}[ /-]?{_MONTH},?[ /-]?(?P<year>\d{{4}}|\d\d){_THEN_CLOCK}",
    rf"{_WEEKDAY}{_MONTH} {_DAY},? (?P<year>\d{{4}}){_THEN_CLOCK}",
    rf"{_CLOCK}[ ·-]+{_DAY} {_MONTH} (?P<year>\d{{4}})",
    rf"{_CLOCK}[ ·-]+{_MONTH} {_DAY}, (?P<year>\d{{4}})",
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)"
    r"(?:[t ]?(?P<hour>\d\d)(?P<minute>\d\d)(?P<second>\d\d)(?P<zone>z|[-+].*)?)?",
]
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
# Abbreviations with several meanings (CST, IST, BST) are left to the `timezone` setting.
_ZONE_HOURS = {
    **{"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3},
    **{"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7},
    **{"msk": 3, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13},
}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+])(\d\d?):?(\d\d)?(?: ?[(\[a-z].*)?")
_LOCAL, _UNKNOWN = 10**6, 10**7  # in place of an offset
_SPREADSHEET_DAY_OF_1970 = 25_569


class AmbiguousDates(UserError):
    """Dates such as 01/02/2020, with nothing to tell the day from the month."""


def parse_times(
    cells: pa.Array, timezone: str | None = None, order: DateOrder | None = None
) -> np.ndarray:
    """Whole seconds, or `UNREADABLE`. `timezone` is for times that name no zone (default UTC)."""
    for zone in ("UTC", None):
        try:
            cells[:1].cast(pa.timestamp("us", zone))  # a cast that fails is slow
            stamps = cells.cast(pa.timestamp("us", zone))
        except pa.ArrowInvalid:
            continue
        seconds = stamps.cast(pa.int64()).fill_null(0).to_numpy() // 10**6
        seconds = seconds if zone else from_local(seconds, timezone)
        return np.where(flags(cells.is_valid()), seconds, UNREADABLE)
    distinct = pc.dictionary_encode(cells.fill_null(""))
    return _parse_spelled(distinct.dictionary, timezone, order)[distinct.indices.to_numpy()]


def date_order(cells: pa.Array) -> DateOrder | None:
    """The order that the dates prove by a number above 12, if they do."""
    parts = pc.extract_regex(_plain(cells), f"^{_EITHER_ORDER}$").drop_null()
    first, following = _numbers(parts, "first"), _numbers(parts, "next")
    day_first = ((first > 12) & (first <= 31) & (following <= 12)).sum()
    month_first = ((following > 12) & (following <= 31) & (first <= 12)).sum()
    if min(day_first, month_first) > max(day_first, month_first) / 100:
        raise AmbiguousDates("some of its dates are day-first and some month-first")
    return "day-first" if day_first > month_first else "month-first" if month_first else None


def _plain(cells: pa.Array) -> pa.Array:
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.utf8_normalize(cells, "NFKC")
    return pc.ascii_lower(cells)


def _parse_spelled(cells: pa.Array, timezone: str | None, order: DateOrder | None) -> np.ndarray:
    seconds = np.full(len(cells), UNREADABLE)
    left, cells = np.arange(len(cells)), _plain(cells)
    for spelling in _SPELLINGS:
        if not len(left):
            return seconds
        found = pc.match_substring_regex(cells, f"^{spelling}$")
        if not pc.any(found).as_py():
            continue
        parts = pc.extract_regex(cells.filter(found), f"^{spelling}$")
        if spelling is _EITHER_ORDER and not order:
            differ = np.flatnonzero(_numbers(parts, "first") != _numbers(parts, "next"))
            if len(differ):
                example = cells.filter(found)[differ[0]]
                raise AmbiguousDates(f"a date such as {example} could be day-first or month-first")
        seconds[left[flags(found)]] = _assemble(parts, timezone, order)
        left, cells = left[~flags(found)], cells.filter(pc.invert(found))
    seconds[left] = _from_number(cells, timezone)
    return seconds


def _numbers(parts: pa.StructArray, name: str) -> np.ndarray:
    if name not in parts.type.names:
        return np.zeros(len(parts), np.int64)
    return pc.ascii_lpad(parts.field(name), 1, "0").cast(pa.int64()).to_numpy()


def _assemble(parts: pa.StructArray, timezone: str | None, order: DateOrder | None) -> np.ndarray:
    names = parts.type.names
    year, month, day, hour, minute, second = (
        _numbers(parts, name) for name in ("year", "month", "day", "hour", "minute", "second")
    )
    if "name" in names:
        month = pc.index_in(parts.field("name"), pa.array(_MONTHS)).fill_null(-1).to_numpy() + 1
    if "first" in names:
        month, day = _numbers(parts, "first"), _numbers(parts, "next")
        if order == "day-first":
            month, day = day, month
    if "half" in names:
        half = parts.field("half")
        twelve_hour = flags(pc.not_equal(half, "")) & (hour <= 12)
        hour = np.where(twelve_hour, hour % 12 + 12 * flags(pc.equal(half, "p")), hour)
    year = year + np.select([year < 70, year < 100], [2000, 1900])
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1)
    valid = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    valid &= (hour <= 24) & (minute < 60) & (second <= 60)
    clock = days.astype(np.int64) * 86_400 + hour * 3600 + minute * 60 + second

    offset = np.full(len(parts), _LOCAL)
    if "zone" in names:
        zones = pc.dictionary_encode(parts.field("zone"))
        offsets = [_offset(zone, timezone) for zone in zones.dictionary.to_pylist()]
        offset = np.array(offsets)[zones.indices.to_numpy()]
    seconds = np.where(offset == _LOCAL, from_local(clock, timezone), clock - offset)
    return np.where(valid & (offset != _UNKNOWN), seconds, UNREADABLE)


def _offset(zone: str, timezone: str | None) -> int:
    if zone in _ZONE_HOURS:
        return _ZONE_HOURS[zone] * 3600
    if match := _OFFSET.fullmatch(zone):
        return int(match[1] + "1") * (int(match[2]) * 3600 + int(match[3] or 0) * 60)
    return _LOCAL if timezone or not zone else _UNKNOWN


def _from_number(cells: pa.Array, timezone: str | None) -> np.ndarray:
    """Unix time in any unit from seconds to nanoseconds, or a spreadsheet's day number."""
    # `1.6e+09` has lost its hours, so an exponent needs a full mantissa.
    numeric = pc.match_substring_regex(cells, r"^(\d+([.,]\d*)?|\d[.,]\d{7,}e\+?\d\d?)$")
    cells = pc.replace_substring(null_where(cells, pc.invert(numeric)), ",", ".")
    number = cells.cast(pa.float64()).fill_null(0).to_numpy()
    seconds = np.full(len(number), UNREADABLE)
    for per_second in (1, 1e3, 1e6, 1e9):
        fits = (number >= 1e8 * per_second) & (number < 1e11 * per_second)
        seconds[fits] = number[fits] // per_second
    fits = (number > 30_000) & (number < 80_000)
    clock = np.rint((number[fits] - _SPREADSHEET_DAY_OF_1970) * 86_400).astype(np.int64)
    seconds[fits] = from_local(clock, timezone)
    return seconds


def from_local(clock: np.ndarray, timezone: str | None) -> np.ndarray:
    if not timezone:
        return clock
    local = pa.array(clock, pa.timestamp("s"))
    zoned = pc.assume_timezone(local, timezone, ambiguous="earliest", nonexistent="latest")
    return zoned.cast(pa.int64()).to_numpy()
