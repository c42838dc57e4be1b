"""What a script is given: its files, its settings, and drafts that are published on success."""

import logging
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from chatterscope.errors import PROGRESS
from chatterscope.pipeline.ownership import Owner
from chatterscope.pipeline.receipts import Ledger, Receipt, stamps

if TYPE_CHECKING:
    from chatterscope.posts.store import Store
    from chatterscope.settings import Settings

log = logging.getLogger("chatterscope")
_PROGRESS_SECONDS = 10


@dataclass
class Job:
    name: str
    results_folder: str
    recipe: str
    version: str  # changes with the job's code, libraries and settings, but not with `values`
    given: dict[str, Any]  # the settings that its rule names
    values: dict[str, Any]  # what the plan worked out for it
    sources: dict[str, list[str]]
    watched: list[str]  # the files whose change makes it stale
    targets: dict[str, str]  # files and folders
    threads: int
    # Patterns of the names that the config asks of this job. Earlier files outside them are kept.
    asked: list[str] = field(default_factory=lambda: ["*"])
    rescued: list[Path] = field(default_factory=list)  # their edits are safe elsewhere

    def __post_init__(self) -> None:
        self.results = Path(self.results_folder)
        self._ledger = Ledger(self.results)
        self._owner = Owner(self._ledger, self.name, log.warning)
        self._receipt = Receipt(self.name, self.recipe, stamps(self.watched))
        self._drafts = self.results / "work" / "drafts" / self.name
        self.discard()

    @cached_property
    def settings(self) -> "Settings":
        from chatterscope.settings import Settings

        return Settings.partial(self.given)

    @property
    def store(self) -> "Store":
        from chatterscope.posts.store import Store

        return Store(self.inputs("shards"))

    def input(self, name: str) -> Path:
        [path] = self.inputs(name)
        return path

    def inputs(self, name: str) -> list[Path]:
        return [Path(path) for path in self.sources.get(name, [])]

    def target(self, name: str) -> Path:
        """Where an output ends up."""
        return Path(self.targets[name])

    def output(self, name: str) -> Path:
        return self.draft(self.target(name))

    def folder(self, name: str) -> Path:
        """Where to write files that end up in a folder, among whatever else it holds."""
        self.output(name).mkdir(exist_ok=True)
        return self.output(name)

    def draft(self, target: Path) -> Path:
        """Where to write a file. It takes its real name only when the whole job succeeds."""
        draft = self._drafts / self._ledger.name(target)
        draft.parent.mkdir(parents=True, exist_ok=True)
        return draft

    def reuse(self, *targets: Path) -> bool:
        """Keep some files of this job's last run as this run's, if they are all still whole."""
        earlier = self._owner.previous.files
        names = {self._ledger.name(target): target for target in targets}
        if whole := all(n in earlier and earlier[n].is_intact(path) for n, path in names.items()):
            self._receipt.files |= {name: earlier[name] for name in names}
        return whole

    def current_files(self) -> set[Path]:
        """Every file that a job's latest run wrote, and so no leftover and none of the user's."""
        return {self._ledger.path(name) for receipt in self._ledger for name in receipt.files}

    def keep_if_edited(self, target: Path) -> bool:
        """Whether the user has added to a file, which then stays as it is."""
        name = self._ledger.name(target)
        self._receipt.editable.append(name)
        if (edited := self._owner.is_edited(name)) and name in self._owner.previous.files:
            self._receipt.files[name] = self._owner.previous.files[name]
        return edited

    def publish(self) -> None:
        files = (path for path in self._drafts.rglob("*") if path.is_file())
        self._owner.publish(
            self._receipt,
            {str(path.relative_to(self._drafts)): path for path in sorted(files)},
            lambda name: any(map(Path(name).match, self.asked)),
            [self._ledger.name(path) for path in self.rescued],
        )

    def discard(self) -> None:
        shutil.rmtree(self._drafts, ignore_errors=True)


def progress(label: str, total: int) -> Callable[[int], None]:
    """A counter that reports now and then, so that a short job stays silent."""
    done, reported = 0, time.monotonic()

    def advance(amount: int) -> None:
        nonlocal done, reported
        done += amount
        if time.monotonic() - reported >= _PROGRESS_SECONDS:
            reported = time.monotonic()
            log.warning("%s%s: %.0f%%", PROGRESS, label, 100 * done / max(total, 1))

    return advance
