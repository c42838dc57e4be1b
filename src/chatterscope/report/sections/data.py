"""What was read, and what was left out."""

import json
from collections import Counter
from pathlib import Path, PurePath

from chatterscope.posts.buckets import BucketSize, days_by_bucket
from chatterscope.report.blocks import Chart, Section, Series, Table
from chatterscope.tables.export import read_frame

_LEFT_OUT = {
    "reposts": "reposts",
    "duplicates": "duplicates",
    "filtered": "filtered by language or account",
    "notices": "notices that are not posts",
    "rejected": "unreadable",
}
_LISTED_FILES = 200


def section(results: Path) -> Section:
    folder = results / "ingest"
    files = read_frame(folder / "accounting.csv", ["file", "notes"])
    summary = json.loads((folder / "summary.json").read_bytes())
    daily = read_frame(folder / "daily.csv").set_index("day")["posts"]
    months = days_by_bucket(daily[daily > 0].to_dict(), BucketSize(1, "month"))
    days = [day for held in months.values() for day in held]
    daily = daily.loc[days[0] : days[-1]]
    posts = summary["posts"]

    left_out = [
        f"{files[fate].sum():,} {name}" for fate, name in _LEFT_OUT.items() if files[fate].sum()
    ]
    left_out += [f"{summary['skipped']:,} file(s) that hold no posts"] * bool(summary["skipped"])
    findings = [
        f"{posts:,} posts were kept of {files['records'].sum():,} records, "
        f"from {days[0]} to {days[-1]}. "
        + (f"Left out: {', '.join(left_out)}." if left_out else "Nothing was left out.")
    ]
    notes = Counter(
        note.lstrip("0123456789, ") for cell in files["notes"] for note in cell.split("; ")
    )
    findings += [f"In {count:,} file(s), {note}." for note, count in notes.items() if note]
    traits = (
        f"{summary['with_point'] / posts:.0%} of the posts have a point, "
        f"{summary['with_author'] / posts:.0%} have an author, and {summary['news'] / posts:.1%} "
        f"come from news accounts. {summary['unspaced'] / posts:.1%} are in scripts written "
        "without spaces, whose words are told apart only with the segment setting. "
        f"{(daily == 0).sum():,} of {len(daily):,} days have no posts."
    )
    counted = ["records", "kept", *_LEFT_OUT]
    # A dump is often named after an account, so the report gives only its row and kind.
    rows = [
        [f"{number} ({''.join(PurePath(row['file']).suffixes[-1:])})", *row[counted]]
        for number, (_, row) in enumerate(files.head(_LISTED_FILES).iterrows(), 1)
    ]
    series = Series("posts", list(daily.index), daily.tolist(), "steps")
    return Section(
        "data",
        "The data",
        "Every record ends in exactly one column below. Look in the plot for gaps in collection: "
        "silence there is missing data, not calm.",
        [
            Chart("posts-per-day", "Posts per day", [series], y_label="Posts", dates=True),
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
