"""The explorer's labelling of a topic's `to_label.csv`."""

import json
from pathlib import Path
from threading import Lock
from typing import Any

import pandas as pd

from chatterscope.errors import UserError
from chatterscope.relevance.appending import append_label, fields_of
from chatterscope.relevance.labels import bare_ids, read_labels
from chatterscope.relevance.typed import explorer_path, sheet_path
from chatterscope.tables.export import unescaped
from chatterscope.tables.reader import read_table


class Labelling:
    def __init__(self, results: Path, listed: dict[str, list[str]]) -> None:
        self.results = results = results.resolve()
        self.listed = {t: [(results / p).resolve() for p in paths] for t, paths in listed.items()}
        self._writing = Lock()

    @property
    def topics(self) -> list[str]:
        return [topic for topic in self.listed if sheet_path(self.results, topic).exists()]

    def queue(self, topic: str) -> dict[str, Any]:
        """The sheet's posts that have no label yet, the labels to choose from, and their file."""
        sheet, file = self._sheet(topic), self._file(topic)
        given = read_labels([path for path in (*self.listed[topic], file) if path.exists()])
        unkeyed = given["id"][given["post"].isna()]
        done = sheet["post_key"].isin(given["post"]) | bare_ids(sheet["id"]).isin(unkeyed)
        posts = sheet[~done][["post_key", "text"]].to_dict("records")
        return {"posts": posts, "labels": self._classes(topic), "file": str(file)}

    def save(self, topic: str, post_key: str, label: str) -> None:
        ids = dict(self._sheet(topic)[["post_key", "id"]].to_numpy())
        if post_key not in ids or label not in self._classes(topic):
            raise UserError("The topic has been rebuilt since this page opened: reload it.")
        with self._writing:
            append_label(
                self._file(topic), {"post_key": post_key, "id": ids[post_key], "label": label}
            )

    def _sheet(self, topic: str) -> pd.DataFrame:
        if topic not in self.topics:
            raise UserError(f"There is no topic {topic}.")
        columns = {name: [name] for name in ("post_key", "id", "text")}
        sheet = read_table(sheet_path(self.results, topic), columns).select(list(columns))
        return sheet.to_pandas().fillna("").map(unescaped).astype("str")

    def _classes(self, topic: str) -> list[str]:
        summary = sheet_path(self.results, topic).with_name("summary.json")
        return json.loads(summary.read_bytes())["classes"]

    def _file(self, topic: str) -> Path:
        """The topic's last labels file if a row can be added to it, or else the explorer's own."""
        own = explorer_path(self.results, topic)
        users = [path for path in self.listed[topic] if path.parent != own.parent]
        if own.exists() or not users:
            return own
        predictions = sheet_path(self.results, topic).with_name("predictions.parquet")
        ids_suffice = pd.read_parquet(predictions, columns=["id"])["id"].is_unique
        needed = {"id", "label"} if ids_suffice else {"id", "label", "post_key"}
        return users[-1] if needed <= fields_of(users[-1]) else own
