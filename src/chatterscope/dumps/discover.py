"""Find the files behind `inputs`."""

import glob
import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Literal

from chatterscope.errors import UserError

if TYPE_CHECKING:
    from chatterscope.settings import Input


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


@dataclass
class Found:
    sources: list[Source] = field(default_factory=list)  # in path order
    real_paths: list[tuple[str, str]] = field(default_factory=list)  # of each, through any link
    hidden: list[str] = field(default_factory=list)  # files that were passed over


def discover(inputs: Sequence["Input"], leave_out: Collection[str] = ()) -> Found:
    """`leave_out` names files and folders, such as the results, that a walk must not yield."""
    excluded = {os.path.realpath(path) for path in leave_out}
    sources: dict[tuple[int, int], Source] = {}
    found = Found()
    for entry in inputs:
        target = Path(entry.path)
        named = target.is_file()
        tops = [entry.path] if target.exists() else sorted(glob.glob(entry.path, recursive=True))  # noqa: PTH207
        if not tops:
            raise UserError(f"inputs: {entry.path} matches no file or folder in {Path.cwd()}.")
        options = entry.model_dump(exclude={"path"})
        starts = [(Path(top), os.path.realpath(top)) for top in tops]
        for path, real in starts if named else _walk(starts, excluded, found):
            status = path.stat()
            identity = status.st_dev, status.st_ino
            found.real_paths.append((str(path), real))
            # A file's own entry wins over the folder that also holds it.
            if named or identity not in sources:
                sources[identity] = Source(str(path), named, **options, size=status.st_size)
    found.sources = sorted(sources.values(), key=lambda source: source.path)
    found.hidden = sorted(set(found.hidden))
    return found


def is_hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


def _walk(
    paths: list[tuple[Path, str]], excluded: set[str], found: Found
) -> Iterator[tuple[Path, str]]:
    for path, real in paths:
        if real in excluded:
            continue
        if is_hidden(PurePath(path.name)) and path.name != "..":
            found.hidden += [str(path)] * path.is_file()
        elif path.is_file():
            yield path, real
        elif path.is_dir():
            inside = [
                (one, os.path.realpath(one) if one.is_symlink() else f"{real}/{one.name}")
                for one in sorted(path.iterdir())
            ]
            yield from _walk(inside, excluded | {real}, found)
        elif not path.exists():
            raise UserError(f"inputs: {path} is a link to a file that is not there.")
