"""The explorer's labelling of a topic's `to_label.csv`."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

import pandas as pd

from chatterscope.errors import UserError
from chatterscope.relevance.appending import append_label, fields_of
from chatterscope.relevance.labels import bare_ids, read_labels
from chatterscope.relevance.typed import explorer_path, label_files, sheet_path
from chatterscope.tables.export import unescaped
from chatterscope.tables.reader import read_table


@dataclass(frozen=True)
class Round:
    """What a run asks labels for."""

    sheet: pd.DataFrame  # `post_key, id, text`
    classes: list[str]
    ids_suffice: bool

    @classmethod
    def read(cls, path: Path) -> "Round":
        columns = {name: [name] for name in ("post_key", "id", "text")}
        sheet = read_table(path, columns).select(list(columns)).to_pandas()
        ids = pd.read_parquet(path.with_name("predictions.parquet"), columns=["id"])["id"]
        classes = json.loads(path.with_name("summary.json").read_bytes())["classes"]
        return cls(sheet.fillna("").map(unescaped).astype("str"), classes, ids.is_unique)


class Labelling:
    def __init__(self, results: Path, listed: dict[str, list[Path]]) -> None:
        self.results, self.listed = results.resolve(), listed
        self._writing = Lock()
        self._read = lru_cache(maxsize=8)(lambda path, _modified: Round.read(path))

    @property
    def topics(self) -> list[str]:
        return [topic for topic in self.listed if sheet_path(self.results, topic).exists()]

    def queue(self, topic: str) -> dict[str, Any]:
        """The sheet's posts that have no label yet, the labels to choose from, and their file."""
        asked = self._round(topic)
        given, sheet = (
            read_labels(label_files(self.results, topic, self.listed[topic])),
            asked.sheet,
        )
        unkeyed = given["id"][given["post"].isna()]
        done = sheet["post_key"].isin(given["post"]) | bare_ids(sheet["id"]).isin(unkeyed)
        posts = sheet[~done][["post_key", "text"]].to_dict("records")
        return {"posts": posts, "labels": asked.classes, "file": str(self._file(topic, asked))}

    def save(self, topic: str, post_key: str, label: str) -> None:
        asked = self._round(topic)
        ids = dict(asked.sheet[["post_key", "id"]].to_numpy())
        if post_key not in ids or label not in asked.classes:
            raise UserError("The topic has been rebuilt since this page opened: reload it.")
        with self._writing:
            row = {"post_key": post_key, "id": ids[post_key], "label": label}
            append_label(self._file(topic, asked), row)

    def _round(self, topic: str) -> Round:
        if topic not in self.topics:
            raise UserError(f"There is no topic {topic}.")
        path = sheet_path(self.results, topic)
        return self._read(path, path.stat().st_mtime_ns)

    def _file(self, topic: str, asked: Round) -> Path:
        """The topic's last labels file if a row can be added to it, or else the explorer's own."""
        own = explorer_path(self.results, topic)
        users = [path for path in self.listed[topic] if path.parent != own.parent]
        if own.exists() or not users:
            return own
        needed = {"id", "label"} if asked.ids_suffice else {"id", "label", "post_key"}
        return users[-1] if needed <= fields_of(users[-1]) else own
