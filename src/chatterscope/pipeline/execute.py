"""Run one script's `main` as a job: its log, its errors, and its exit status."""

import json
import logging
import resource
import runpy
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path

from chatterscope.errors import ERROR, NOTE, UserError
from chatterscope.pipeline.job import Job, log
from chatterscope.pipeline.receipts import DONE
from chatterscope.startup import keep_pandas_unloaded


@cache
def load(script: str) -> Callable[[Job], None]:
    main = runpy.run_path(script)["main"]
    keep_pandas_unloaded()
    return main


def execute(script: str, log_path: str) -> int:
    """The job's description comes on standard input."""
    _start_log(Path(log_path))
    started, job = time.perf_counter(), None
    try:
        job = Job(**json.loads(sys.stdin.buffer.read()))
        load(script)(job)
        job.publish()
    except UserError as error:
        log.error("%s", error)
    except OSError as error:
        log.error("%s. Mend that and run again; finished stages are kept.", error)
    except MemoryError:
        log.error("A job ran out of memory. Give it more, or run fewer at once with --cores.")
    except Exception:
        log.info("The fault:", exc_info=True)
        log.error("Chatterscope failed on a fault of its own. Please report it with %s.", log_path)
    else:
        seconds = time.perf_counter() - started, time.process_time()
        log.info("%s%.1f s, with %.2f CPU s and %d MB.", DONE, *seconds, _peak_mb())
        return 0
    finally:
        if job:
            job.discard()
    return 1


class _Prefixed(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = {logging.ERROR: ERROR, logging.WARNING: NOTE}.get(record.levelno, "")
        return prefix + super().format(record)


def _start_log(path: Path) -> None:
    terminal = logging.StreamHandler()
    terminal.addFilter(lambda record: record.name == log.name and record.levelno >= logging.WARNING)
    file = logging.FileHandler(path, "w", "utf-8", errors="backslashreplace")
    for handler in (terminal, file):
        handler.setFormatter(_Prefixed())
    logging.basicConfig(handlers=[terminal, file], force=True)
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)


def _peak_mb() -> int:
    # Linux's `ru_maxrss` starts at the size of the parent, which is Snakemake.
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) >> 10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 20
