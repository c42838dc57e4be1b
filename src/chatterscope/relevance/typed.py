"""Keep labels that were typed into `to_label.csv` in place, before a rerun replaces that file."""

from pathlib import Path

_OURS = {
    *("to_label.csv", "predictions.parquet", "summary.json", "exploration"),
    *("metrics.csv", "class_metrics.csv", "confusion.csv"),
}
_HEADER = b"\xef\xbb\xbfpost_key,id,text,label"


def sheet_path(results: Path, topic: str) -> Path:
    return results / "relevance" / topic / "to_label.csv"


def explorer_path(results: Path, topic: str) -> Path:
    """Where the explorer saves labels for a topic that has no CSV of its own."""
    return results / "labels" / topic / "explorer.csv"


def keep_users_files(results: Path, topic: str) -> None:
    """Before a topic's folder goes, move out what the user saved beside the sheet."""
    keep_typed_labels(results, topic)
    for path in sheet_path(results, topic).parent.iterdir():
        if path.name not in _OURS and not path.name.startswith("."):
            target = results / "labels" / topic / path.name
            target.parent.mkdir(parents=True, exist_ok=True)
            while target.exists():
                target = target.with_stem(f"{target.stem} again")
            path.rename(target)


def keep_typed_labels(results: Path, topic: str) -> list[Path]:
    """Copy the sheet if it was edited, and return all the copies so far, oldest first.

    The copy is byte for byte, so it is safe even when a spreadsheet saved something unreadable.
    """
    folder, sheet = results / "labels" / topic, sheet_path(results, topic)
    copies = sorted(folder.glob("typed-[0-9]*.csv"))
    content = sheet.read_bytes() if sheet.exists() else b""
    header, *rows = content.splitlines() or [_HEADER]
    untouched = header == _HEADER and all(row.endswith(b",") for row in rows)
    if untouched or (copies and copies[-1].read_bytes() == content):
        return copies
    number = int(copies[-1].stem[6:10]) + 1 if copies else 1
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".partial").write_bytes(content)
    return [*copies, (folder / ".partial").rename(folder / f"typed-{number:04}.csv")]
