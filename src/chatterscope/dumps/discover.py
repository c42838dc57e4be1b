"""Find the files behind `inputs`, and deal them into batches that are stable under appends."""

import glob
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Literal

from chatterscope.errors import UserError

if TYPE_CHECKING:
    from chatterscope.settings import Input

# A smaller file takes less time to read than a job takes to start.
OWN_BATCH_BYTES = 4 << 20
SHARED_BATCHES = 16


@dataclass
class Source:
    """One file and how to read it."""

    path: str
    named: bool = True  # by the user, rather than found in a folder
    columns: dict[str, str] = field(default_factory=dict)
    timezone: str | None = None
    dates: Literal["day-first", "month-first"] | None = None
    encoding: str = "utf-8"
    size: int = 0
    modified: int = 0


def discover(
    inputs: Sequence["Input"], leave_out: Collection[str] = ()
) -> tuple[list[Source], list[str]]:
    """The files to read, in path order, and the hidden files that were passed over.

    `leave_out` names files and folders, such as the results, that a folder's walk must not yield.
    """
    excluded = {os.path.realpath(path) for path in leave_out}
    sources: dict[tuple[int, int], Source] = {}
    hidden: list[str] = []
    for entry in inputs:
        target = Path(entry.path)
        named = target.is_file()
        tops = [entry.path] if target.exists() else sorted(glob.glob(entry.path, recursive=True))  # noqa: PTH207
        if not tops:
            raise UserError(f"inputs: {entry.path} matches no file or folder in {Path.cwd()}.")
        options = entry.model_dump(exclude={"path"})
        for path in [target] if named else _walk([*map(Path, tops)], excluded, hidden):
            status = path.stat()
            identity = status.st_dev, status.st_ino
            # A file's own entry wins over the folder that also holds it.
            if named or identity not in sources:
                sources[identity] = Source(
                    str(path), named, **options, size=status.st_size, modified=status.st_mtime_ns
                )
    if inputs and not sources:
        raise UserError("inputs: the folders hold no files.")
    return sorted(sources.values(), key=lambda source: source.path), sorted(set(hidden))


def batches(sources: Sequence[Source]) -> dict[str, list[Source]]:
    """A file's batch follows from its own path and size, so a new file disturbs no other batch."""
    dealt: dict[str, list[Source]] = {}
    for source in sources:
        digest = blake2b(os.fsencode(source.path), digest_size=6).hexdigest()
        shared = f"small-{int(digest, 16) % SHARED_BATCHES:02}"
        dealt.setdefault(digest if source.size >= OWN_BATCH_BYTES else shared, []).append(source)
    return dealt


def is_hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


def _walk(paths: list[Path], excluded: set[str], hidden: list[str]) -> Iterator[Path]:
    for path in paths:
        real = os.path.realpath(path)
        if real in excluded:
            continue
        if is_hidden(PurePath(path.name)) and path.name != "..":
            hidden += [str(path)] * path.is_file()
        elif path.is_dir():
            yield from _walk(sorted(path.iterdir()), excluded | {real}, hidden)
        elif path.is_file():
            yield path
        elif not path.exists():
            raise UserError(f"inputs: {path} is a link to a file that is not there.")
