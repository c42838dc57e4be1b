"""Delete results that nothing asks for any more, before something globs them."""

import shutil
from collections.abc import Collection
from pathlib import Path


def remove_all_but(folder: Path, names: Collection[str], pattern: str = "*") -> None:
    """Among a folder's entries that fit `pattern`, keep those with these names or stems."""
    for path in folder.glob(pattern):
        if path.is_dir() and path.name not in names:
            shutil.rmtree(path)
        elif path.is_file() and path.stem not in names:
            path.unlink()
