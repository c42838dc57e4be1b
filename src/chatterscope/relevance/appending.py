"""Add labels to a labels file one at a time, leaving its other rows as they are."""

import csv
import io
import os
from collections.abc import Mapping
from pathlib import Path

from chatterscope.relevance.labels import ID, LABEL
from chatterscope.tables.export import escaped
from chatterscope.tables.reader import find_column
from chatterscope.tables.rows import header_key

_FIELDS = {"id": ID, "label": LABEL, "post_key": ["post_key"]}
_NEW_HEADER = b"post_key,id,label\n"


def fields_of(path: Path) -> set[str]:
    """Which of `id`, `label` and `post_key` a row can be given in this file."""
    is_plain = path.suffix.lower() in (".csv", ".tsv", ".txt") and path.is_file()
    return set(_layout(_first_line(path))[1]) - {""} if is_plain else set()


def append_label(path: Path, row: Mapping[str, str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        if not file.tell():
            file.write(_NEW_HEADER)
        file.seek(-1, os.SEEK_END)
        ended = file.read(1) == b"\n"
        header = _first_line(path)
        separator, fields = _layout(header)
        ending, line = "\r\n" if header.endswith("\r\n") else "\n", io.StringIO()
        writer = csv.writer(line, delimiter=separator, lineterminator=ending)
        writer.writerow([escaped(row.get(field, "")) for field in fields])
        file.write((ending * (not ended) + line.getvalue()).encode())
        file.flush()
        os.fsync(file.fileno())


def _first_line(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        return file.readline(10_000)


def _layout(header: str) -> tuple[str, list[str]]:
    """The separator, and the field in each column. A title line has no fields."""
    separator = max(",;\t", key=header.count)
    keys = [header_key(cell) for cell in header.split(separator)]
    fields = {find_column(keys, spellings): field for field, spellings in _FIELDS.items()}
    return separator, [fields.get(key, "") for key in keys]
