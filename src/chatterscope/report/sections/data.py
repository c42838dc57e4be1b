"""What was read, and what was left out."""

import json
from collections import Counter
from pathlib import Path, PurePath

from chatterscope.report.blocks import Chart, Section, Series, Table
from chatterscope.tables.export import read_frame

_LEFT_OUT = {
    "reposts": "reposts",
    "duplicates": "duplicates",
    "filtered": "private, deleted, or filtered by language or account",
    "notices": "notices that are not posts",
    "rejected": "unreadable",
}
_LISTED_FILES = 200


def section(results: Path, timezone: str) -> Section:
    folder = results / "ingest"
    files = read_frame(folder / "accounting.csv", ["file", "notes"])
    summary = json.loads((folder / "summary.json").read_bytes())
    first, last, posts = summary["first_day"], summary["last_day"], summary["posts"]
    days = read_frame(folder / "daily.csv").set_index("day")
    daily = days["posts"].loc[first:last]

    left_out = [
        f"{files[fate].sum():,} {name}" for fate, name in _LEFT_OUT.items() if files[fate].sum()
    ]
    left_out += [f"{summary['skipped']:,} file(s) that hold no posts"] * bool(summary["skipped"])
    findings = [
        f"{posts:,} posts were kept of {files['records'].sum():,} records, "
        f"from {first} to {last} ({timezone}). "
        + (f"Left out: {', '.join(left_out)}." if left_out else "Nothing was left out.")
    ]
    series = [Series("all posts", list(daily.index), daily.tolist(), "steps")]
    if "corpus" in days:
        held = days["corpus"][days["corpus"] > 0]
        findings.append(
            f"Warnings and word vectors rest on the corpus: {held.sum():,} of those posts, from "
            f"{held.index.min()} to {held.index.max()}."
        )
        series.append(
            Series("the corpus", list(daily.index), days["corpus"][daily.index].tolist(), "steps")
        )
    notes = Counter(
        note.lstrip("0123456789, ") for cell in files["notes"] for note in cell.split("; ")
    )
    findings += [f"In {count:,} file(s), {note}." for note, count in notes.items() if note]
    traits = (
        f"{summary['with_point'] / posts:.0%} of all posts have a point, "
        f"{summary['with_author'] / posts:.0%} have an author, and {summary['news'] / posts:.1%} "
        f"come from news accounts. "
        f"{(daily == 0).sum():,} of {len(daily):,} days have no posts."
    )
    counted = ["records", "kept", *_LEFT_OUT]
    # A dump is often named after an account, so the report gives only its row and kind.
    rows = [
        [f"{number} ({''.join(PurePath(row['file']).suffixes[-1:])})", *row[counted]]
        for number, (_, row) in enumerate(files.head(_LISTED_FILES).iterrows(), 1)
    ]
    return Section(
        "data",
        "The data",
        "Every record ends in exactly one column below. Look in the plot for gaps in collection: "
        "silence there is missing data, not calm.",
        [
            Chart("posts-per-day", "Posts per day", series, y_label="Posts", dates=True),
            traits,
            Table(
                "Files, by their row in ingest/accounting.csv",
                ["file", *counted],
                rows,
                len(rows) > 8,
            ),
        ],
        findings,
    )
