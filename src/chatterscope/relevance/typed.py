"""Keep labels that were typed into `to_label.csv` in place, before a rerun replaces that file."""

import json
from collections.abc import Sequence
from pathlib import Path

LABEL_FILES = "work/label_files.json"  # relative to the results
_HEADER = b"\xef\xbb\xbfpost_key,id,text,label"


def sheet_path(results: Path, topic: str) -> Path:
    return results / "relevance" / topic / "to_label.csv"


def labels_folder(results: Path, topic: str) -> Path:
    return results / "labels" / topic


def explorer_path(results: Path, topic: str) -> Path:
    """Where the explorer saves labels for a topic that has no CSV of its own."""
    return labels_folder(results, topic) / "explorer.csv"


def key_times_path(results: Path, topic: str) -> Path:
    """The post's time for each `post_key` of format version 1 that its text may no longer give."""
    return labels_folder(results, topic) / "key-times.json"


def label_files(results: Path, topic: str, listed: Sequence[str | Path]) -> list[Path]:
    """Those typed into the sheet, the config's, and the explorer's. Later ones win."""
    explored = explorer_path(results, topic)
    return [*_copies(results, topic), *map(Path, listed), *[explored] * explored.exists()]


def last_label_files(results: Path) -> dict[str, list[Path]]:
    """By topic, those that the last run's config listed, wherever it was started from."""
    listed = json.loads((results / LABEL_FILES).read_bytes())
    return {
        topic: [(results.resolve() / p).resolve() for p in paths] for topic, paths in listed.items()
    }


def keep_typed_labels(results: Path, topic: str) -> None:
    """Copy the sheet if it was edited.

    The copy is byte for byte, so it is safe even when a spreadsheet saved something unreadable.
    """
    folder, sheet = labels_folder(results, topic), sheet_path(results, topic)
    copies = _copies(results, topic)
    content = sheet.read_bytes() if sheet.exists() else b""
    header, *rows = content.splitlines() or [_HEADER]
    untouched = header == _HEADER and all(row.endswith(b",") for row in rows)
    if untouched or (copies and copies[-1].read_bytes() == content):
        return
    number = int(copies[-1].stem[6:10]) + 1 if copies else 1
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".partial").write_bytes(content)
    (folder / ".partial").rename(folder / f"typed-{number:04}.csv")


def _copies(results: Path, topic: str) -> list[Path]:
    return sorted(labels_folder(results, topic).glob("typed-[0-9]*.csv"))
