"""How a rule calls its script, and tells Snakemake when its receipt is stale."""

import json
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from pathlib import Path
from typing import Any

from chatterscope.errors import ERROR
from chatterscope.pipeline.fingerprint import SCRIPTS, Fingerprints
from chatterscope.pipeline.plan import Plan
from chatterscope.pipeline.receipts import Ledger
from chatterscope.startup import JOB_ENVIRONMENT

RUN_SCRIPT = "{params.command}"
_ENVIRONMENT = " ".join(f"{name}={value}" for name, value in JOB_ENVIRONMENT.items())
_MINUTES_PER_MB = 0.02  # some ten times what the slowest rule takes

ByWildcard = Any  # a value, or a function from the stage's one wildcard to it


@dataclass(frozen=True)
class Wiring:
    workflow: Any  # Snakemake's
    plan: Plan
    fingerprints: Fingerprints


@dataclass
class Stage:
    """A rule's job: its script, and everything but its `inputs` that its results depend on."""

    wiring: Wiring
    rule: str
    by: str = ""  # its wildcard
    uses: ByWildcard = ""  # the settings' keys; see `Plan.settings_for`
    values: ByWildcard = field(default_factory=dict)
    # The user's files. As Snakemake's inputs, one dated in the future or with braces in its name
    # would stop the run.
    reads: ByWildcard = ()
    folders: Mapping[str, str] = field(
        default_factory=dict
    )  # and files that Snakemake must leave alone
    script: str = ""  # if it is not named after the rule
    _inputs: dict[str, Any] = field(default_factory=dict)

    @property
    def receipt(self) -> str:
        return str(self._ledger.receipt_path(self._job(f"{{{self.by}}}")))

    @property
    def log(self) -> str:
        return self._log(f"{{{self.by}}}")

    def inputs(self, **files: ByWildcard) -> dict[str, Any]:
        """The rule's `input`. Asking for it also forces the job if its receipt is stale."""
        self._inputs = files

        def named(files: ByWildcard) -> Any:
            return (lambda wildcards: files(*wildcards)) if callable(files) else files

        return {name: named(some) for name, some in files.items()} | {"nothing": self._check}

    def command(self, wildcards: Any, input: Any, output: Any, threads: int) -> str:
        """One that can be pasted into a terminal."""
        item = "".join(wildcards)
        folders = {name: self._filled(path, item) for name, path in self.folders.items()}
        job = self._description(item) | {"targets": dict(output.items()) | folders}
        script = SCRIPTS / f"{self.script or self.rule}.py"
        launch = [sys.executable, "-P", "-m", "chatterscope.pipeline.launch", str(script)]
        return (
            f"{_ENVIRONMENT} {shlex.join([*launch, self._log(item)])} <<'JOB'\n"
            f"{json.dumps(job | {'threads': threads})}\nJOB"
        )

    @property
    def _ledger(self) -> Ledger:
        return self.wiring.plan.ledger

    def _job(self, item: str) -> str:
        return f"{self.rule}/{item}" if self.by else self.rule

    def _log(self, item: str) -> str:
        return f"{self.wiring.plan.results}/logs/{self._job(item)}.log"

    def _filled(self, value: ByWildcard, item: str) -> Any:
        if callable(value):
            return value(*[item] * bool(self.by))
        is_pattern = isinstance(value, str) and self.by
        return value.replace(f"{{{self.by}}}", item) if is_pattern else value

    def _description(self, item: str) -> dict[str, Any]:
        plan = self.wiring.plan
        sources = {name: self._filled(files, item) for name, files in self._inputs.items()}
        sources = {name: [s] if isinstance(s, str) else list(s) for name, s in sources.items()}
        made = [p for paths in sources.values() for p in paths if not getattr(p, "flags", None)]
        given, values = (
            plan.settings_for(self._filled(self.uses, item)),
            self._filled(self.values, item),
        )
        version = _digest(self.wiring.fingerprints[self.script or self.rule], given)
        return {
            "name": self._job(item),
            "results_folder": str(plan.results),
            "recipe": _digest(version, values),
            "version": version,
            "given": given,
            "values": values,
            "sources": sources,
            "watched": [*made, *map(str, filter(None, self._filled(self.reads, item)))],
        }

    def _check(self, wildcards: Any) -> list[str]:
        job = self._description("".join(wildcards))
        if not self._ledger.is_fresh(job["name"], job["recipe"], job["watched"]):
            self.wiring.workflow.dag.forcefiles.add(str(self._ledger.receipt_path(job["name"])))
        return []


def errors_in(log: str | list[str]) -> list[str]:
    """The failed jobs' own messages, which Snakemake's log buries among its own."""
    logs = [log] if isinstance(log, str) else log
    lines = [line for path in logs for line in Path(path).read_text(errors="replace").splitlines()]
    return list(dict.fromkeys(line for line in lines if line.startswith(ERROR)))


def budget(
    mem_mb: int,
    per_input_mb: float = 0,
    minutes: int = 20,
    size_mb: Callable[[Any], float] = lambda _: 0,
) -> dict[str, Callable[..., int]]:
    """A rule's `mem_mb` and `runtime`, by its inputs' size and `size_mb`. A retry doubles both."""

    def following(base: float, rate: float) -> Callable[..., int]:
        return lambda wildcards, input, attempt: int(
            (base + (rate and rate * (_size_mb(input) + size_mb(wildcards)))) * 2 ** (attempt - 1)
        )

    return {
        "mem_mb": following(mem_mb, per_input_mb),
        "runtime": following(minutes, _MINUTES_PER_MB),
    }


def _digest(*values: Any) -> str:
    return blake2b(json.dumps(values, sort_keys=True).encode(), digest_size=8).hexdigest()


def _size_mb(paths: Iterable[str]) -> float:
    return sum(path.stat().st_size for path in map(Path, paths) if path.is_file()) / 1e6
