"""Run one rule's script: hand it its files and settings, and publish its outputs atomically."""

import json
import logging
import os
import resource
import shutil
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from chatterscope.errors import UserError
from chatterscope.startup import keep_pandas_unloaded

log = logging.getLogger("chatterscope")
_PROGRESS_SECONDS = 10


@dataclass
class Job:
    settings: dict[str, Any]
    sources: dict[str, str | list[str]]
    targets: dict[str, str]
    threads: int
    version: str  # changes with the script's code
    _drafts: dict[Path, Path] = field(default_factory=dict)

    def input(self, name: str) -> Path:
        [path] = self.inputs(name)
        return path

    def inputs(self, name: str) -> list[Path]:
        paths = self.sources.get(name, [])
        return [Path(path) for path in ([paths] if isinstance(paths, str) else paths)]

    def target(self, name: str) -> Path:
        """Where an output ends up."""
        return Path(self.targets[name])

    def output(self, name: str) -> Path:
        """Where to write an output. It takes its real name only when the whole job succeeds."""
        target = self.target(name)
        if target not in self._drafts:
            self._drafts[target] = target.with_name(f".{target.name}.partial")
            _remove(self._drafts[target])
        return self._drafts[target]

    def folder(self, name: str) -> Path:
        """An output that is a folder."""
        self.output(name).mkdir(parents=True, exist_ok=True)
        return self.output(name)


def run(main: Callable[[Job], None]) -> None:
    """Call `main` with the job that the first argument describes. The second is its log."""
    job = Job(**json.loads(Path(sys.argv[1]).read_bytes()))
    _start_log(Path(sys.argv[2]))
    keep_pandas_unloaded()
    started = time.perf_counter()
    try:
        main(job)
        for target, draft in job._drafts.items():
            _remove(target)
            draft.rename(target)
        seconds = time.perf_counter() - started, time.process_time()
        log.info("Done in %.1f s, %.1f CPU s with start-up, and %d MB.", *seconds, _peak_mb())
    except UserError as error:
        log.error("Error: %s", error)
        sys.exit(1)
    except OSError as error:
        log.error("Error: %s. Mend that and run again; finished stages are kept.", error)
        sys.exit(1)
    except Exception:
        log.exception("Chatterscope failed on a fault of its own. Please report it with this log.")
        sys.exit(1)
    finally:
        for draft in job._drafts.values():
            _remove(draft)
    # Unloading the scientific libraries takes longer than many a job.
    sys.stdout.flush()
    os._exit(0)


def progress(label: str, total: int) -> Callable[[int], None]:
    """A counter that reports now and then, so that a short job stays silent."""
    done, reported = 0, time.monotonic()

    def advance(amount: int) -> None:
        nonlocal done, reported
        done += amount
        if time.monotonic() - reported >= _PROGRESS_SECONDS:
            reported = time.monotonic()
            log.warning("%s: %.0f%%", label, 100 * done / max(total, 1))

    return advance


def _start_log(path: Path) -> None:
    terminal = logging.StreamHandler()
    terminal.addFilter(lambda record: record.name == log.name and record.levelno == logging.WARNING)
    file = logging.FileHandler(path, "w", "utf-8", errors="backslashreplace")
    logging.basicConfig(format="%(message)s", handlers=[terminal, file])
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)


def _peak_mb() -> int:
    # Linux's `ru_maxrss` starts at the size of the parent, which is Snakemake.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) >> 10
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak >> 20


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
