"""The tables in `ingest/`: what became of every file and record."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from chatterscope.dumps.catalog import why_no_posts
from chatterscope.errors import UserError
from chatterscope.tables.export import write_rows

FATES = ("kept", "reposts", "duplicates", "filtered", "notices", "rejected")
_NAMED_FILES = 5


def write_accounts(
    folder: Path,
    entries: Sequence[dict[str, Any]],
    shards: Sequence[dict[str, Any]],
    hidden: Sequence[str] = (),
) -> tuple[dict[str, int], list[str]]:
    """Write the tables from the batches' entries and the shards' tallies.

    Returns the totals, and any warnings.
    """
    totals: dict[str, Counter[str]] = {name: Counter() for name in shards[0]}
    for shard in shards:
        for name, counts in shard.items():
            totals[name].update(counts)
    entries = sorted(entries, key=lambda entry: entry["file"])
    rows, warnings, fates = [], [], Counter[str]()
    for entry in entries:
        file, counts = entry["file"], Counter(entry["counts"])
        if entry["skipped"] and not counts["records"]:
            continue
        deleted = totals["deleted"][file]
        counts.update(
            kept=totals["kept"][file], duplicates=totals["duplicates"][file], filtered=deleted
        )
        fates.update(counts)
        notes = entry["notes"] + [
            f"{deleted:,} posts are left out, as a notice deletes them"
        ] * bool(deleted)
        numbers = (counts[fate] for fate in ("records", *FATES))
        rows.append([file, *numbers, "; ".join(notes), entry["sha256"]])
        warnings += [f"{file}: {note}." for note in notes]
    if not fates["kept"]:
        raise UserError(why_no_posts(fates, len(entries)))
    if len(warnings) > _NAMED_FILES:
        warnings = [f"There are {len(warnings):,} notes on the dumps: see ingest/accounting.csv."]
    rejects = [reject for entry in entries for reject in entry["rejects"]]
    skipped = [(file, "hidden") for file in hidden]
    skipped += [tuple(skip) for entry in entries for skip in entry["skipped"]]
    write_rows(folder / "accounting.csv", ["file", "records", *FATES, "notes", "sha256"], rows)
    write_rows(folder / "rejects.csv", ["file", "line", "reason"], rejects)
    write_rows(folder / "skipped.csv", ["file", "reason"], sorted(skipped))
    if empty := [name for name, posts in totals["filled"].items() if not posts]:
        warnings.append(f"keep_columns: no post has a value for {', '.join(empty)}.")
    if rejects:
        warnings.append(f"{len(rejects):,} record(s) were set aside: see ingest/rejects.csv.")
    if skipped:
        warnings.append(f"{len(skipped):,} file(s) were skipped: see ingest/skipped.csv.")
    return {"posts": fates["kept"], "skipped": len(skipped), **totals["traits"]}, warnings
