"""What the last run knew, and this one cannot see for itself."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from chatterscope.errors import UserError
from chatterscope.pipeline.receipts import LEDGER, write_whole


@dataclass
class History:
    synthetic: bool = False
    dumps: list[str] = field(default_factory=list)  # the files that held records

    @classmethod
    def read(cls, results: Path) -> "History | None":
        try:
            return cls(**json.loads((results / LEDGER / "history").read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def save(self, results: Path) -> None:
        write_whole(results / LEDGER / "history", json.dumps(vars(self)))

    def vanished(self, dumps: list[str], inputs: Iterable[str]) -> list[str]:
        """The dumps that have left the disk, though `inputs` still looks where they were.

        A folder that has lost them all is refused: so looks a disk that is not mounted.
        """
        tops = [os.path.abspath(re.sub(r"[^/]*[*?[].*", "", entry)) for entry in inputs]  # noqa: PTH100

        def is_searched(path: str) -> bool:
            return any(map(Path(os.path.abspath(path)).is_relative_to, tops))  # noqa: PTH100

        gone = [d for d in {*self.dumps} - {*dumps} if not Path(d).exists() and is_searched(d)]
        for folder in sorted(_folders(gone) - _folders(dumps)) if gone else ():
            if Path(folder).is_dir() and is_searched(folder):
                raise UserError(
                    f"inputs: {folder} held dumps in the last run, and holds none now. Is its disk "
                    "mounted? If its posts should leave the study, rename or delete the folder, "
                    "and take it out of `inputs`."
                )
        return sorted(gone)


def _folders(dumps: Iterable[str]) -> set[str]:
    parents = {Path(os.path.normpath(dump)).parent for dump in dumps}
    return {str(folder) for parent in parents for folder in (parent, *parent.parents)}
