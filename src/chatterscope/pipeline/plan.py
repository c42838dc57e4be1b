"""What a config asks for, worked out before any job starts. It reads, and writes nothing."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from chatterscope.dumps.batches import deal
from chatterscope.dumps.discover import Source, discover
from chatterscope.errors import UserError
from chatterscope.home import RESOURCES
from chatterscope.pipeline.receipts import Ledger
from chatterscope.posts import paths
from chatterscope.posts.buckets import ALWAYS, Span
from chatterscope.relevance.typed import labels_folder, sheet_path
from chatterscope.settings import Area, Community, Corpus, Settings, Topic
from chatterscope.tables.lists import is_list_file_name, read_list

DEMO_POSTS, DEMO_LABELS = "demo/posts.jsonl.gz", "demo/labels.csv"
WATCH_LISTS = RESOURCES / "watch_lists"

Uses = str | Mapping[str, Any]


class Plan:
    def __init__(self, given: Settings) -> None:
        self.given = given
        self.results = Path(given.results)
        self.ledger = Ledger(self.results)
        self.generated = [DEMO_POSTS, DEMO_LABELS] if given.synthetic else []
        self.side_files = [*self._side_files()]
        for path in self.side_files:
            if not Path(path).exists() and path not in self.generated:
                raise UserError(f"The config names {path}, which is not in {Path.cwd()}.")
        self.settings = self._with_lists_read()
        self.found = discover(
            [entry for entry in given.inputs if entry.path not in self.generated],
            leave_out=[given.results, given.pseudonym_key, *self.side_files],
        )

    @cached_property
    def batches(self) -> dict[str, list[Source]]:
        earlier: dict[str, list[str]] = {}
        with suppress(OSError, ValueError, KeyError):
            earlier = read_catalog(self.results / paths.CATALOG)["batches"]
        made = [Source(entry.path) for entry in self.given.inputs if entry.path in self.generated]
        return deal(self.found.sources + made, earlier)

    def settings_for(self, uses: Uses) -> dict[str, Any]:
        """Some settings, by keys such as `seed embeddings.window`, or as pydantic's `include`."""
        if isinstance(uses, str):
            include: dict[str, Any] = {}
            for key, _, inner in (name.partition(".") for name in uses.split()):
                include[key] = {inner, *include.get(key, ())} if inner else True
            uses = include
        return self.settings.model_dump(mode="json", include=dict(uses))

    def one(self, kind: str, name: str | None, keys: str = "", without: str = "") -> dict[str, Any]:
        """The `include` for one of the areas, topics or communities: some keys, or all but some."""
        return {
            kind: {
                number: {"name", *(keys.split() or type(item).model_fields)} - {*without.split()}
                for number, item in enumerate(getattr(self.settings, kind))
                if item.name == name
            }
        }

    def outline(self, user: Corpus | Topic | Community) -> dict[str, Any]:
        """The `include` for the days and the outline of the area that something uses."""
        return self.one("areas", user.area, without="grid") | {"timezone": True}

    def outline_files(self, area: Area | None) -> list[str | None]:
        return [area.boundary, area.cells] if area else []

    def span(self, user: Area | Corpus | Topic | Community) -> Span:
        """Its own days, within those of its area."""
        timezone = self.settings.timezone
        area = None if isinstance(user, Area) else self.settings.area_of(user)
        return user.span(timezone).within(area.span(timezone) if area else ALWAYS)

    def topic_files(self, topic: Topic) -> list[str]:
        """With the folder that holds the labels from its sheet and from the explorer."""
        kept = str(labels_folder(self.results, topic.name))
        return [*topic.labels, kept, *topic.training, *topic.lexicons]

    def batch_mb(self, name: str) -> float:
        return sum(source.size for source in self.batches[name]) / 1e6

    def _with_lists_read(self) -> Settings:
        settings = self.given.model_copy(deep=True)
        watch = [term for source in self._watch_sources() for term in read_list(source)]
        if settings.watch and not watch:
            raise UserError(f"watch: {settings.watch} holds no terms.")
        settings.watch = list(dict.fromkeys(watch))
        if settings.stop_words is not None:
            settings.stop_words = read_list(settings.stop_words)
        for kind, source in settings.accounts:
            setattr(settings.accounts, kind, read_list(source))
        for topic in settings.topics:
            topic.place_names, topic.labels = read_list(topic.place_names), self._labels(topic)
        return settings

    def _labels(self, topic: Topic) -> list[str]:
        """Labels in the topic's own sheet are kept and used without being listed."""
        sheet = sheet_path(self.results, topic.name).resolve()
        return [path for path in topic.labels if Path(path).resolve() != sheet]

    def _watch_sources(self) -> Iterator[list[str] | str | Path]:
        """For each entry, the term itself, the user's file or the list that we ship."""
        watch = self.given.watch
        shipped = {path.stem: path for path in WATCH_LISTS.iterdir()}
        if isinstance(watch, str) and not (Path(watch).is_file() or watch in shipped):
            raise UserError(
                f"watch: there is no file {watch}. For a list of terms, write [{watch}]."
            )
        if isinstance(watch, str):
            yield watch if Path(watch).is_file() else shipped[watch]
            return
        for entry in watch:
            yield entry if is_list_file_name(entry) else shipped.get(entry, [entry])

    def _side_files(self) -> Iterator[str]:
        """The files other than dumps that the config names."""
        given = self.given
        named: list[Any] = [given.stop_words, *given.embeddings.similarity_sets]
        named += [source for _, source in given.accounts] + given.classifiers.score
        named += [path for area in given.areas for path in self.outline_files(area)]
        named += [path for community in given.communities for path in community.files]
        for topic in given.topics:
            named += [*self._labels(topic), *topic.training, *topic.lexicons, topic.place_names]
        return (path for path in [*named, *self._watch_sources()] if isinstance(path, str))


def read_catalog(path: str | Path) -> dict[str, Any]:
    return _parsed(str(path), Path(path).stat().st_mtime_ns)


@cache
def _parsed(path: str, _modified: int) -> dict[str, Any]:
    return json.loads(Path(path).read_bytes())
