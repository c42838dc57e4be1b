"""Shorten the start of jobs and commands."""

import sys


class _HidePandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def keep_pandas_unloaded() -> None:
    """Arrow imports pandas just to ask if a list is a Series, which doubles a small job's time.

    Let it ask once while pandas is hidden. It keeps that answer until pandas is really needed.
    """
    if "pyarrow" in sys.modules and "pandas" not in sys.modules:
        sys.meta_path.insert(0, _HidePandas())
        try:
            sys.modules["pyarrow"].array([0])
        finally:
            del sys.meta_path[0]
