"""What a config asks for, worked out before any job starts."""

import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

from chatterscope.dumps.discover import Source, batches, discover
from chatterscope.dumps.key import load_key
from chatterscope.errors import UserError
from chatterscope.home import RESOURCES
from chatterscope.pipeline.leftovers import remove_all_but
from chatterscope.posts.buckets import BucketSize, days_by_bucket
from chatterscope.relevance.typed import (
    explorer_path,
    keep_typed_labels,
    keep_users_files,
    sheet_path,
)
from chatterscope.settings import Period, Settings, Topic
from chatterscope.tables.lists import read_list

DEMO_FILES = {"posts": "demo/posts.jsonl.gz", "labels": "demo/labels.csv"}
BRIEF = "work/brief.json"
STARTER_LISTS = RESOURCES / "watch_lists"
# Folders that reruns replace.
OUTPUT_FOLDERS = [
    "work",
    "posts",
    "ingest",
    "embeddings",
    "quality",
    "classifiers",
    "warnings",
    "movers",
    "phrases",
    "relevance",
    "hotspots",
    "communities",
    "report",
]


class Plan:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.results = Path(settings.results)
        self._catalog = str(self.results / "work" / "catalog.json")
        self._replaced = tuple(f"{(self.results / name).absolute()}/" for name in OUTPUT_FOLDERS)
        self.generated = list(DEMO_FILES.values()) if settings.synthetic else []
        self.watch = read_list(self._watch_source())
        if settings.watch and not self.watch:
            raise UserError(f"watch: {settings.watch} holds no terms.")
        self.stop_words = None if settings.stop_words is None else read_list(settings.stop_words)
        self.accounts = {kind: read_list(source) for kind, source in settings.accounts}
        self._labels = {topic.name: self._label_files(topic) for topic in settings.topics}
        own_files = self._own_files()
        for path in own_files:
            if not Path(path).exists() and path not in self.generated:
                raise UserError(f"The config names {path}, which is not in {Path.cwd()}.")
        sources, self.hidden = discover(
            [entry for entry in settings.inputs if entry.path not in self.generated],
            leave_out=[settings.results, settings.pseudonym_key, *own_files],
        )
        for path in [*own_files, *(source.path for source in sources)]:
            self._refuse_inside_results(path)
        sources += [Source(entry.path) for entry in settings.inputs if entry.path in self.generated]
        self.batches = batches(sources)
        key = load_key(Path(settings.pseudonym_key)) if sources else b""
        self.key_digest = blake2b(key, digest_size=8).hexdigest()

    def batch(self, name: str) -> list[dict[str, Any]]:
        return [asdict(source) for source in self.batches[name]]

    def batch_mb(self, name: str) -> float:
        return sum(source.size for source in self.batches[name]) / 1e6

    def month_mb(self, month: str) -> float:
        """Not through the checkpoint, which Snakemake cannot consult for a rule's resources."""
        with suppress(FileNotFoundError, KeyError):
            return read_catalog(self._catalog)["months"][month]["posts"] / 10_000
        return 0

    def stamps(self, *paths: Any) -> list[tuple[int, int]]:
        """Size and time of the user's files among `paths`, so that replacing one is noticed.

        Snakemake's own inputs miss a swap for an older file, and refuse braces in a name.
        """
        files = [
            Path(path) for path in paths if isinstance(path, str) and path not in self.generated
        ]
        return [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]

    def area(self, name: str | None) -> dict[str, Any] | None:
        """An area's outline and period, without what only phrase maps use."""
        if name is None:
            return None
        area = self.settings.area(name)
        outline = area.model_dump(mode="json", exclude={"grid"})
        return outline | {"stamps": self.stamps(area.boundary, area.cells)}

    def topic(self, name: str, keys: set[str]) -> dict[str, Any]:
        """Some of a topic's settings, with its lists read and its files stamped."""
        topic = self.settings.topic(name)
        values = topic.model_dump(mode="json", include=keys)
        if "place_names" in keys:
            values["place_names"] = read_list(topic.place_names)
        if "labels" in keys:
            values["labels"] = self._labels[name]
            values["stamps"] = self.stamps(*values["labels"], *topic.training, *topic.lexicons)
        return values

    def community(self, name: str) -> dict[str, Any]:
        community = self.settings.community(name)
        stamps = self.stamps(*community.files)
        return community.model_dump(mode="json") | {
            "area": self.area(community.area),
            "stamps": stamps,
        }

    def _label_files(self, topic: Topic) -> list[str]:
        """A topic's label files, after any labels that were typed into its sheet in place."""
        sheet = sheet_path(self.results, topic.name).resolve()
        listed = [path for path in topic.labels if Path(path).resolve() != sheet]
        typed = keep_typed_labels(self.results, topic.name)
        explored = explorer_path(self.results, topic.name)
        return [*map(str, typed), *listed, *[str(explored)] * explored.exists()]

    def months(self, catalog: str, *periods: Period | None) -> list[str]:
        """The months with posts inside all the given periods."""
        return sorted({day[:7] for day in self._days(catalog, periods)})

    def buckets(self, catalog: str) -> dict[str, list[str]]:
        """The corpus's buckets, each with its days that have posts."""
        corpus = self.settings.corpus
        area = self.settings.area(corpus.area) if corpus.area else None
        days = self._days(catalog, (corpus, area))
        if not days:
            raise UserError("corpus: no post falls between its start and end.")
        return days_by_bucket(days, BucketSize.parse(self.settings.bucket))

    def brief_explorer(self) -> None:
        """Save what `chatterscope serve` needs of the config. Paths are relative to the results."""
        settings = self.settings
        labels = {
            name: [os.path.relpath(path, self.results.resolve()) for path in paths]
            for name, paths in self._labels.items()
        }
        brief = settings.model_dump(include={"bucket", "segment", "warnings"})
        (self.results / "work").mkdir(parents=True, exist_ok=True)
        (self.results / BRIEF).write_text(
            json.dumps(brief | {"watch": self.watch, "labels": labels})
        )

    def remove_leftovers(self) -> None:
        """Delete the results of dumps, areas and topics that have left the config."""
        settings = self.settings
        areas = [area.name for area in settings.areas]
        current = {
            "work/dumps": list(self.batches),
            "work/areas": areas,
            "phrases": areas if settings.phrases else [],
            "relevance": [topic.name for topic in settings.topics],
            "hotspots": [topic.name for topic in settings.topics if topic.area],
            "communities": [community.name for community in settings.communities],
        }
        if (self.results / BRIEF).exists():  # so the folder is ours
            for topic in self.results.glob("relevance/*/"):
                if topic.name not in current["relevance"]:
                    keep_users_files(self.results, topic.name)
            for kept in self.results.glob("labels/*/"):
                if kept.name not in current["relevance"]:
                    print(f"No topic uses the labels in {kept}: rename it as one.", file=sys.stderr)
            if not self.watch:
                current |= {"classifiers": [], "warnings": []}
            for folder, names in current.items():
                remove_all_but(self.results / folder, names)

    def remove_stale_periods(self) -> None:
        """Delete the working files of months and buckets that the corpus no longer has."""
        with suppress(FileNotFoundError, UserError):  # no posts were built, or none is in `corpus`
            months, buckets = self.months(self._catalog), self.buckets(self._catalog)
            for folder in ("work/months", "logs/gather_month"):
                remove_all_but(self.results / folder, months)
            for folder in ("work/buckets", "work/baseline", "logs/count_pairs"):
                remove_all_but(self.results / folder, buckets)

    def _days(self, catalog: str, periods: Iterable[Period | None]) -> dict[str, int]:
        start = max((str(p.start) for p in periods if p and p.start), default="0")
        end = min((str(p.end) for p in periods if p and p.end), default="9")
        return {day: n for day, n in read_catalog(catalog)["days"].items() if start <= day <= end}

    def _watch_source(self) -> list[str] | str | Path:
        watch = self.settings.watch
        if not isinstance(watch, str) or Path(watch).is_file():
            return watch
        if (starter := STARTER_LISTS / f"{watch}.txt").is_file():
            return starter
        raise UserError(f"watch: there is no file {watch}. For a list of terms, write [{watch}].")

    def _own_files(self) -> list[str]:
        """The files other than dumps that the config names."""
        settings = self.settings
        named: list[Any] = [settings.stop_words, *settings.embeddings.similarity_sets]
        named += [source for _, source in settings.accounts] + settings.classifiers.score
        named += [path for area in settings.areas for path in (area.boundary, area.cells)]
        named += [path for community in settings.communities for path in community.files]
        for topic in settings.topics:
            named += [
                *self._labels[topic.name],
                *topic.training,
                *topic.lexicons,
                topic.place_names,
            ]
        named += [source] if isinstance(source := self._watch_source(), str) else []
        return [path for path in named if isinstance(path, str)]

    def _refuse_inside_results(self, path: str) -> None:
        if os.path.abspath(path).startswith(self._replaced):  # noqa: PTH100
            raise UserError(
                f"{path} lies where reruns replace files: move it out of {self.results}."
            )


def read_catalog(path: str) -> dict[str, Any]:
    return _parsed(str(path), Path(path).stat().st_mtime_ns)


@cache
def _parsed(path: str, _modified: int) -> dict[str, Any]:
    return json.loads(Path(path).read_bytes())
