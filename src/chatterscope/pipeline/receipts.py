"""A job's receipt says what it was made from and which files it wrote.

It answers two questions without Snakemake's own records: is this job's work still fresh, and is
this file ours? Each is kept twice, so that deleting `work/` or any one file loses neither answer.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from xxhash import xxh3_64

RECEIPTS = "work/receipts"  # the copy that Snakemake sees, and removes before a job
LEDGER = ".written"
DONE = "Finished in "  # starts the last line of a successful job's log
OUTSIDE = "@"  # starts the name of a file that lies in the working directory, not in `results`


class Written(NamedTuple):
    size: int
    modified: int
    digest: str  # empty for a cache in `work/`, whose size is proof enough

    @classmethod
    def of(cls, path: Path, is_cache: bool) -> "Written":
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns, "" if is_cache else _digest(path))

    def is_intact(self, path: Path, trust_time: bool = False) -> bool:
        try:
            status = path.stat()
        except OSError:
            return False
        if status.st_size != self.size:
            return False
        untouched = trust_time and status.st_mtime_ns == self.modified
        return untouched or not self.digest or _digest(path) == self.digest


@dataclass
class Receipt:
    job: str  # its rule, and any wildcard after a slash
    recipe: str = ""  # a digest of its code, libraries and settings
    sources: dict[str, Any] = field(default_factory=dict)  # the `stamp` of each file that it read
    files: dict[str, Written] = field(default_factory=dict)
    leftovers: dict[str, Written] = field(default_factory=dict)  # no longer asked for
    editable: list[str] = field(default_factory=list)  # files that users may add to
    is_lost: bool = False  # only its log shows that the job has run here

    @classmethod
    def read(cls, path: Path) -> "Receipt | None":
        try:
            receipt = cls(**json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None
        receipt.files, receipt.leftovers = (
            {name: Written(*written) for name, written in files.items()}
            for files in (receipt.files, receipt.leftovers)
        )
        return receipt

    @property
    def owned(self) -> dict[str, Written]:
        return self.leftovers | self.files


@dataclass(frozen=True)
class Ledger:
    """All the receipts of a results folder."""

    results: Path

    def name(self, path: Path) -> str:
        inside = path.is_relative_to(self.results)
        return str(path.relative_to(self.results)) if inside else f"{OUTSIDE}/{path}"

    def path(self, name: str) -> Path:
        return Path(name[2:]) if name.startswith(f"{OUTSIDE}/") else self.results / name

    def receipt_path(self, job: str) -> Path:
        return self.results / RECEIPTS / f"{job}.json"

    def last(self, job: str) -> Receipt:
        return next(filter(None, map(Receipt.read, self._copies(job))), Receipt(job))

    def jobs(self) -> list[str]:
        return sorted(
            {
                str(path.relative_to(self.results / folder)).removesuffix(".json")
                for folder in (LEDGER, RECEIPTS)
                for path in (self.results / folder).rglob("[!.]*.json")
            }
        )

    def __iter__(self) -> Iterator[Receipt]:
        return map(self.last, self.jobs())

    def save(self, receipt: Receipt, finished: bool = True) -> None:
        """Only a `finished` job gets the copy that Snakemake sees."""
        for path in self._copies(receipt.job)[: None if finished else -1]:
            write_whole(path, json.dumps(vars(receipt)))

    def forget(self, job: str) -> None:
        for path in self._copies(job):
            path.unlink(missing_ok=True)

    def mend(self) -> None:
        """Restore any lost copy in the ledger, before Snakemake removes the other and the log."""
        jobs, logs = self.jobs(), self.results / "logs"
        for job in jobs:
            if not all(path.exists() for path in self._copies(job)[:-1]):
                self.save(self.last(job), finished=False)
        for log in logs.rglob("*.log"):
            job = str(log.relative_to(logs)).removesuffix(".log")
            if job not in jobs and f"\n{DONE}".encode() in b"\n" + log.read_bytes():
                self.save(Receipt(job, is_lost=True), finished=False)

    def is_fresh(self, job: str, recipe: str, sources: Iterable[str]) -> bool:
        receipt = Receipt.read(self.receipt_path(job))
        return (
            receipt is not None
            and receipt.recipe == recipe
            and receipt.sources == stamps(sources)
            and all(
                self.path(name).exists()
                if name in receipt.editable
                else written.is_intact(self.path(name), trust_time=True)
                for name, written in receipt.files.items()
            )
        )

    def is_newest(self, job: str) -> bool:
        """Whether a job has run, and no other after it."""
        times = {p: p.stat().st_mtime_ns for p in (self.results / RECEIPTS).rglob("*.json")}
        return bool(times) and times.get(self.receipt_path(job)) == max(times.values())

    def _copies(self, job: str) -> list[Path]:
        # The demo's posts outlive a deleted results folder, and so must their receipt.
        beside = [Path("demo", LEDGER)] * (job == "generate_demo")
        return [*beside, self.results / LEDGER / f"{job}.json", self.receipt_path(job)]


def is_cache(name: str) -> bool:
    return name.startswith("work/")


def stamps(paths: Iterable[str]) -> dict[str, Any]:
    """Any change of size or time counts, so that a swap for an older file is noticed too."""
    return {path: _stamp(Path(path)) for path in paths}


def write_whole(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.partial")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def _stamp(path: Path) -> Any:
    if path.is_dir():
        return {entry.name: _stamp(entry) for entry in path.glob("[!.]*")} or None
    try:
        status = path.stat()
    except OSError:
        return None
    return [status.st_size, status.st_mtime_ns]


def _digest(path: Path) -> str:
    digest = xxh3_64()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()
