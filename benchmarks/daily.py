"""A daily watch on real posts, beside another installation of Chatterscope."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from benchmarks.harness import CHATTERSCOPE, build, configure, show, timed

_APPENDED = ["2015-01-01", "2015-01-15", "2015-01-31"]


def daily(folder: Path, data: Path, released: str) -> None:
    """`warnings` on `health_news` by day, with a dump for each day."""
    posts = pd.read_csv(data / "health_news.csv.gz", dtype=str)
    days = pd.to_datetime(posts["created_at"], format="%a %b %d %H:%M:%S %z %Y").dt.date.astype(str)
    by_day = dict(list(posts.groupby(days)))

    def watch(first: str, command: Sequence[str]) -> list[float]:
        """Seconds for all days up to 2015, and for three single days after them."""
        shutil.rmtree(place := folder / "watch", ignore_errors=True)
        (place / "dumps").mkdir(parents=True)
        configure(place, {"inputs": ["dumps"], "bucket": "1 day", "watch": "health"})

        def run(last: str) -> float:
            for day, rows in by_day.items():
                if first <= day <= last and not (path := place / f"dumps/{day}.csv").exists():
                    rows.to_csv(path, index=False)
            return timed(lambda: build(place, "warnings", command=command)).seconds

        seconds = [run("2014-12-31")]
        for day in _APPENDED:
            run(str((pd.Timestamp(day) - pd.Timedelta(days=1)).date()))
            seconds.append(run(day))
        return seconds

    ours, theirs = watch("2014-01-01", CHATTERSCOPE), watch("2014-01-01", [released])
    longer = watch("2011-01-01", CHATTERSCOPE)
    tasks = ["A year of `health_news` by day", *(f"One more day, {day}" for day in _APPENDED)]
    for task, new, old, later in zip(tasks, ours, theirs, longer, strict=True):
        show(task, new, "0.1.0", old, f"{later:.3g} s from June 2011")
