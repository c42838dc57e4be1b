"""The only code that replaces or removes files, and only those that a receipt lists."""

import os
import shutil
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import count
from pathlib import Path

from chatterscope.errors import UserError
from chatterscope.pipeline.receipts import Ledger, Receipt, Written, is_cache

EDITED = "edited"


class Owner:
    """Acts for one job. `tell` hears of each file that was set aside."""

    def __init__(self, ledger: Ledger, job: str, tell: Callable[[str], object]) -> None:
        self.ledger, self.tell = ledger, tell
        self.previous = ledger.last(job)
        self._own = self.previous.owned

    def refuse_foreign(self, names: Iterable[str]) -> None:
        """Without its receipt a job cannot tell, and sets aside what is in its way."""
        for name in () if self.previous.is_lost else names:
            path = self.ledger.path(name)
            if not is_cache(name) and os.path.lexists(path) and not self._written(name):
                raise UserError(
                    f"{path} is in the way of a result, and Chatterscope did not write it. Move it "
                    "elsewhere, or choose another `results` folder."
                )

    def is_edited(self, name: str) -> bool:
        path, written = self.ledger.path(name), self._written(name)
        if is_cache(name) or not path.is_file():
            return False
        return not written or not any(one.is_intact(path) for one in written)

    def set_aside_if_edited(self, name: str) -> None:
        """A result that was changed by hand is the user's work."""
        if self.is_edited(name):
            path, kept = self.ledger.path(name), self.ledger.results / EDITED / name
            numbered = (kept.with_stem(f"{kept.stem}-{number}") for number in count(2))
            kept = (
                next(place for place in numbered if not place.exists()) if kept.exists() else kept
            )
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(path, kept)
            self.tell(f"{path} was changed after it was written. That version is now {kept}.")

    def publish(
        self,
        receipt: Receipt,
        drafts: Mapping[str, Path],
        is_asked: Callable[[str], bool],
        rescued: Collection[str] = (),
    ) -> None:
        """Put the drafts in place. The receipt comes with the files that the job has reused.

        An earlier file that is still asked for, but was not written, is out of date and goes. Any
        other stays as a leftover. The user's changes to the `rescued` files are safe elsewhere.
        """
        new = {}
        for name, draft in drafts.items():
            receipt.files[name] = written = Written.of(draft, is_cache(name))
            if written.digest and written.is_intact(path := self.ledger.path(name)):
                receipt.files[name] = written._replace(modified=path.stat().st_mtime_ns)
            else:
                new[name] = draft
        self.refuse_foreign(new)
        for name in new.keys() - rescued:
            self.set_aside_if_edited(name)
        receipt.leftovers = {n: w for n, w in self._own.items() if n not in receipt.files}
        self.ledger.save(receipt, finished=False)  # first, so that a crash orphans no file
        for name, draft in new.items():
            path = self.ledger.path(name)
            path.parent.mkdir(parents=True, exist_ok=True)
            # `path` may lie on another disk, and must still appear at once.
            Path(shutil.move(draft, path.with_name(f".{path.name}.partial"))).replace(path)
        outdated = [name for name in receipt.leftovers if is_cache(name) or is_asked(name)]
        self._remove(name for name in outdated if is_cache(name) or name not in self._taken_over)
        for name in outdated:
            del receipt.leftovers[name]
        self.ledger.save(receipt)

    def remove(self, names: Collection[str]) -> None:
        """Remove some of this job's files, and strike them off its receipt."""
        self._remove(names)
        receipt = self.previous
        receipt.leftovers = {n: w for n, w in receipt.leftovers.items() if n not in names}
        self.ledger.save(receipt, finished=False)

    def retire(self) -> None:
        """Forget this job, and remove those of its files that no other has taken over."""
        self._remove(self._own.keys() - self._taken_over - {*self.previous.editable})
        self.ledger.forget(self.previous.job)
        (self.ledger.results / "logs" / f"{self.previous.job}.log").unlink(missing_ok=True)

    def _remove(self, names: Iterable[str]) -> None:
        for name in names:
            self.set_aside_if_edited(name)
            (path := self.ledger.path(name)).unlink(missing_ok=True)
            self._prune(path.parent)

    @cached_property
    def _others(self) -> list[Receipt]:
        return [self.ledger.last(job) for job in self.ledger.jobs() if job != self.previous.job]

    @cached_property
    def _taken_over(self) -> set[str]:
        return {name for receipt in self._others for name in receipt.files}

    def _written(self, name: str) -> list[Written]:
        """How receipts describe a file. A month passes from job to job as a study grows."""
        own = self._own.get(name)
        if own and own.is_intact(self.ledger.path(name), trust_time=True):
            return [own]
        found = (other.files.get(name) or other.leftovers.get(name) for other in self._others)
        return [written for written in (own, *found) if written]

    def _prune(self, folder: Path) -> None:
        """Not in `work/`, where other jobs are about to write."""
        results = self.ledger.results
        if not folder.is_relative_to(results / "work"):
            with suppress(OSError):  # it holds something
                while results in folder.parent.parents:
                    folder.rmdir()
                    folder = folder.parent
