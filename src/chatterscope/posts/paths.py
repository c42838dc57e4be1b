"""Where the store and the files that several stages read lie under `results/`."""

import json
from datetime import date
from pathlib import Path
from typing import Any

from chatterscope.errors import UserError
from chatterscope.posts.buckets import Span

CATALOG = "work/catalog.json"
SHARD = "work/store/{shard}.arrow"
DELETED = "work/deleted.arrow"
SETTINGS = "work/settings.json"  # of the last run, for the commands that read its results
SNAPSHOTS = "work/snapshots/index.json"
ATLAS = "work/areas/{area}/atlas.arrow"
FINDINGS = "work/findings.json"  # the report's, as text
REPORT = "report/index.html"
MONTH = "posts/{month}.parquet"


def last_settings(results: Path) -> dict[str, Any]:
    try:
        return json.loads((results / SETTINGS).read_bytes())
    except OSError:
        raise UserError(
            f"{results} holds no results of this release: run the workflow, or give --results."
        ) from None


def beside(shard: Path, table: str) -> Path:
    """One of a shard's side tables."""
    return shard.with_suffix(f".{table}.arrow")


def shard_name(first: date, last: date, number: int = 0, slices: int = 1) -> str:
    """A shard is a run of UTC days or, if one day is too large, a slice of that day's keys."""
    return f"{first:%Y%m%d}-{last:%Y%m%d}" + f"-{number + 1}of{slices}" * (slices > 1)


def shard_days(name: str) -> tuple[date, date]:
    return date.fromisoformat(name[:8]), date.fromisoformat(name[9:17])


def shard_span(name: str) -> Span:
    return Span.of_days(*shard_days(name))


def shard_slice(name: str) -> tuple[int, int]:
    """Which slice of how many, from 0."""
    number, _, slices = (name[18:] or "1of1").partition("of")
    return int(number) - 1, int(slices)
