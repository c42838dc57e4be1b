"""The tables in `ingest/`: what became of every file and record."""

import json
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path
from typing import Any

from chatterscope.posts.buckets import BucketSize, days_by_bucket
from chatterscope.tables.export import write_rows

FATES = ("kept", "reposts", "duplicates", "filtered", "notices", "rejected")


def write_accounts(
    folder: Path,
    entries: Sequence[dict[str, Any]],
    months: Sequence[dict[str, Any]],
    hidden: Sequence[str] = (),
) -> list[str]:
    """Write the tables from the batches' entries and the months' tallies; return any warnings."""
    totals: dict[str, Counter[str]] = {name: Counter() for name in months[0]}
    for month in months:
        for name, counts in month.items():
            totals[name].update(counts)
    entries = sorted(entries, key=lambda entry: entry["file"])
    rows, warnings = [], []
    for entry in entries:
        file, counts = entry["file"], Counter(entry["counts"])
        if entry["skipped"] and not counts["records"]:
            continue
        counts.update(kept=totals["kept"][file], duplicates=totals["duplicates"][file])
        rows.append(
            [
                file,
                *(counts[fate] for fate in ("records", *FATES)),
                "; ".join(entry["notes"]),
                entry["sha256"],
            ]
        )
        warnings += [f"{file}: {note}." for note in entry["notes"]]
    rejects = [reject for entry in entries for reject in entry["rejects"]]
    skipped = [(file, "hidden") for file in hidden]
    skipped += [tuple(skip) for entry in entries for skip in entry["skipped"]]
    write_rows(folder / "accounting.csv", ["file", "records", *FATES, "notes", "sha256"], rows)
    write_rows(folder / "rejects.csv", ["file", "line", "reason"], rejects)
    write_rows(folder / "skipped.csv", ["file", "reason"], sorted(skipped))
    write_rows(folder / "daily.csv", ["day", "posts"], daily_posts(totals["days"]))
    summary = {"posts": totals["kept"].total(), "skipped": len(skipped), **totals["traits"]}
    (folder / "summary.json").write_text(json.dumps(summary, indent=1))
    if rejects:
        warnings.append(f"{len(rejects):,} record(s) were set aside: see ingest/rejects.csv.")
    if skipped:
        warnings.append(f"{len(skipped):,} file(s) were skipped: see ingest/skipped.csv.")
    return warnings


def daily_posts(days: Counter[str]) -> list[tuple[str, int]]:
    """Posts per day, with zeros for the gaps. A stray date gets a row but opens no gap."""
    months = list(days_by_bucket(days, BucketSize(1, "month")).values())
    first, last = date.fromisoformat(months[0][0]), date.fromisoformat(months[-1][-1])
    span = {(first + timedelta(offset)).isoformat() for offset in range((last - first).days + 1)}
    return [(day, days[day]) for day in sorted(span | days.keys())]
