"""How a rule calls its script. The other end is `job.run`."""

import json
import shlex
import sys
from collections.abc import Callable, Iterable
from hashlib import blake2b
from pathlib import Path
from typing import Any

from chatterscope.pipeline.fingerprint import fingerprint
from chatterscope.startup import FAST_SORTS

# Snakemake reruns a job when its command's text changes, so nothing of this machine stands here.
RUN_SCRIPT = "{params.command} {log:q}"
# Jobs start their own threads, so that results do not depend on how BLAS splits its sums.
_ONE = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONUTF8"], "1"
)
_ENVIRONMENT = " ".join(f"{name}={value}" for name, value in (_ONE | FAST_SORTS).items())
_MINUTES_PER_MB = 0.02  # some ten times what the slowest rule takes
_JOBS = Path(".snakemake/chatterscope")


def script_params(path: Path, **settings: Any) -> dict[str, Any]:
    """The `params` of a rule that runs the script at `path` with just these `settings`.

    A setting may be a function of the wildcards. The job reruns when a setting or its code changes.
    """

    def settings_json(wildcards: Any) -> str:
        values = {key: v(wildcards) if callable(v) else v for key, v in settings.items()}
        return json.dumps(values, sort_keys=True, default=lambda v: v.model_dump(mode="json"))

    # Snakemake does not track a param that takes the job's files or threads.
    def command(wildcards: Any, input: Any, output: Any, threads: int) -> str:
        job = {
            "settings": json.loads(settings_json(wildcards)),
            "sources": dict(input.items()),
            "targets": dict(output.items()),
            "threads": threads,
            "version": fingerprint(path),
        }
        arguments = [sys.executable, "-P", str(path), str(_saved(json.dumps(job).encode()))]
        return f"{_ENVIRONMENT} {shlex.join(arguments)}"

    return {"settings": settings_json, "code": fingerprint(path), "command": command}


def errors_in(log: str | list[str]) -> list[str]:
    """The failed jobs' own messages, which Snakemake's log buries among its own."""
    logs = [log] if isinstance(log, str) else log
    lines = [line for path in logs for line in Path(path).read_text(errors="replace").splitlines()]
    return list(dict.fromkeys(line for line in lines if line.startswith("Error: ")))


def budget(
    base_mb: int, per_input_mb: float = 0, undeclared_mb: Callable[[Any], float] = lambda _: 0
) -> dict[str, Callable[..., int]]:
    """A rule's `mem_mb` and `runtime`. Both follow its inputs' size, and double on a retry."""

    def following(base: float, rate: float) -> Callable[..., int]:
        return lambda wildcards, input, attempt: int(
            (base + rate * (_size_mb(input) + undeclared_mb(wildcards))) * 2 ** (attempt - 1)
        )

    return {"mem_mb": following(base_mb, per_input_mb), "runtime": following(10, _MINUTES_PER_MB)}


def _saved(job: bytes) -> Path:
    """A job travels as a file, as thousands of paths would swamp a command line and its errors."""
    path = _JOBS / f"{blake2b(job, digest_size=8).hexdigest()}.json"
    if not path.exists() or path.stat().st_size != len(job):
        _JOBS.mkdir(parents=True, exist_ok=True)
        path.write_bytes(job)
    return path


def _size_mb(paths: Iterable[str]) -> float:
    files = [file for path in map(Path, paths) for file in (path, *path.glob("*"))]
    return sum(file.stat().st_size for file in files if file.is_file()) / 1e6
