"""Timing, generated inputs, and the workflow as a user runs it."""

import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from chatterscope.synthetic import truths
from chatterscope.synthetic.files import write_csv, write_labels
from chatterscope.synthetic.generator import generate

CORES = 2
CHATTERSCOPE = [sys.executable, "-c", "from chatterscope.cli import main; main()"]
WATCH = truths.THEMES["health"].split()[:15]
PHRASES = [*truths.LANDMARKS, *truths.PASTIMES.split()[:7]]
CHAIN = {
    "inputs": ["dumps"],
    "bucket": "2 months",
    "watch": WATCH,
    "areas": [{"name": "city", "bbox": list(truths.CITY), "grid": 10}],
    "phrases": PHRASES,
    "topics": [{"name": "fire", "area": "city", "keywords": ["fire"], "labels": "labels.csv"}],
}
_LABELS = 3000


@dataclass(frozen=True)
class Timed:
    seconds: float
    cpu_seconds: float  # with those of child processes
    value: Any


def timed(work: Callable[..., Any], *arguments: Any) -> Timed:
    def cpu() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started, used = time.perf_counter(), cpu()
    value = work(*arguments)
    return Timed(time.perf_counter() - started, cpu() - used, value)


def best(work: Callable[..., Any], *arguments: Any) -> Timed:
    """The best of three, for work so short that one hiccup would decide it."""
    return min((timed(work, *arguments) for _ in range(3)), key=lambda run: run.seconds)


def show(task: str, ours: float, peer: str, theirs: float, note: str = "") -> None:
    print(
        f"| {task} | {ours:.3g} | {peer} | {theirs:.4g} | {theirs / ours:.1f}x | {note} |",
        flush=True,
    )


def project(
    folder: Path, posts: int, change: Callable[[Any], Any] = lambda chunk: chunk, **changes: Any
) -> Path:
    """Generated posts as one gzipped CSV, their labels, and the whole chain's config."""
    (folder / "dumps").mkdir(parents=True)
    labelled = []

    def chunks() -> Iterable[Any]:
        for chunk in generate(posts):
            labelled.append(chunk.select(["id", "label"]).drop_null())
            yield change(chunk)

    write_csv(folder / "dumps/posts.csv.gz", chunks())
    write_labels(folder / "labels.csv", labelled, max(sum(map(len, labelled)) // _LABELS, 2))
    configure(folder, CHAIN | changes)
    return folder


def configure(folder: Path, config: dict[str, Any]) -> None:
    (folder / "config.yaml").write_text(yaml.safe_dump(config))


def chatterscope(folder: Path, *arguments: Any, command: Sequence[str] = CHATTERSCOPE) -> str:
    done = subprocess.run(
        [*command, *map(str, arguments)], cwd=folder, capture_output=True, text=True
    )
    if done.returncode:
        sys.exit(done.stderr[-3000:])
    return done.stdout


def build(folder: Path, *targets: str, command: Sequence[str] = CHATTERSCOPE) -> None:
    chatterscope(folder, "run", "config.yaml", *targets, "--cores", CORES, command=command)


def job_costs(folder: Path) -> dict[str, tuple[int, float, int]]:
    """From the logs, each rule's jobs, their CPU seconds, and the largest one's MB."""
    costs: dict[str, tuple[int, float, int]] = {}
    logs = folder / "results/logs"
    paths = set(logs.rglob("*.log")) - {logs / "snakemake.log"}
    for path in sorted(paths, key=lambda path: path.stat().st_mtime):
        [(cpu, megabytes)] = re.findall(r"([\d.]+) CPU s.* (\d+) MB", path.read_text())
        rule = path.relative_to(logs).parts[0].removesuffix(".log")
        jobs, total, peak = costs.get(rule, (0, 0, 0))
        costs[rule] = jobs + 1, total + float(cpu), max(peak, int(megabytes))
    return costs
