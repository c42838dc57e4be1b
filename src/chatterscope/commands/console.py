"""Turn Snakemake's chatter into a few lines of progress, and end with the findings or the error."""

import json
import re
import shlex
import shutil
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TextIO

from chatterscope.errors import ERROR, NOTE, PROGRESS, RESULTS_ARE, STALE_REPORT
from chatterscope.pipeline.receipts import Ledger
from chatterscope.posts.paths import FINDINGS, REPORT

_STAGES = {
    "Generating the demo's posts": "generate_demo",
    "Reading the dumps": "read_dumps catalog_posts",
    "Storing the posts": "store_posts export_posts account_for_records",
    "Counting words": "count_terms",
    "Looking for alarms": "follow_terms raise_warnings",
    "Fitting word vectors": "weigh_pairs align_vectors align_small_vectors train_baseline",
    "Training the classifiers": "cluster_terms train_networks",
    "Mapping phrases": "fit_cells map_phrases",
    "Filtering topics": "filter_topic explore_topic",
    "Mapping hotspots": "map_hotspots",
    "Finding communities": "find_communities",
    "Writing the report": "write_report",
}
_STAGE_OF = {rule: stage for stage, rules in _STAGES.items() for rule in rules.split()}
_JOB = re.compile(r"\s*(?:local)?(?:rule|checkpoint) (\w+):")
_STEPS = re.compile(r"(\d+) of (\d+) steps")
_TROUBLE = re.compile(r"(?i)error|exception")
_PARTS = {
    *("posts", "embeddings", "classifiers", "warnings", "phrases", "relevance", "hotspots"),
    *("communities", "--until", "-U", "--omit-from", "-O"),
}
_SHOWN_FINDINGS = 4
_LOG = "logs/snakemake.log"


class Console:
    def __init__(self, config: str, arguments: Sequence[str]) -> None:
        self._config, self._arguments = config, arguments
        self._started = time.monotonic()
        self._lines: list[str] = []  # until there is a log for them; then only the latest
        self._results: Path | None = None
        self._log: TextIO | None = None
        self._errors: list[str] = []
        self._shown: set[str] = set()
        self._stage = ""
        self._redraws = sys.stderr.isatty()

    def hear(self, line: str) -> None:
        text = line.rstrip("\n")
        in_error = bool(self._lines and self._errors) and self._lines[-1] == self._errors[-1]
        if text.startswith(RESULTS_ARE):
            self._results = Path(text.removeprefix(RESULTS_ARE))
            return
        self._record(text)
        if text.startswith(ERROR) or (in_error and text.startswith(" " * len(ERROR))):
            self._errors.append(text)
        elif text.startswith(NOTE + PROGRESS):
            self._status(text.removeprefix(NOTE + PROGRESS))
        elif text.startswith(NOTE):
            self._once(text)
        elif text.startswith("Execute "):  # all that it says of a job with `--quiet`
            self._open_log()
        elif job := _JOB.match(text):
            self._open_log()
            self._stage = _STAGE_OF.get(job[1], self._stage)
            self._status(f"{self._stage}..." * bool(self._stage))
        elif (steps := _STEPS.match(text)) and self._redraws:
            self._status(f"{self._stage}... ({steps[1]} of {steps[2]} jobs done)")

    def close(self, status: int) -> None:
        self._status("")
        if self._log:
            self._log.close()
        if status:
            self._fail()
        elif self._results and self._log:
            self._conclude(self._results, f"Done in {time.monotonic() - self._started:.0f} s.")
        elif self._results and any(line.startswith("Nothing to be done") for line in self._lines):
            self._conclude(self._results, "Nothing to be done.")
        else:  # such as `--unlock` or `--report`
            print(*self._lines, sep="\n", file=sys.stderr)

    def _record(self, text: str) -> None:
        self._lines.append(text)
        if self._log:
            print(text, file=self._log, flush=True)
            del self._lines[:-200]

    def _open_log(self) -> None:
        if self._results and not self._log:
            (self._results / _LOG).parent.mkdir(parents=True, exist_ok=True)
            self._log = (self._results / _LOG).open("w", encoding="utf-8")
            print(*self._lines, sep="\n", file=self._log)

    def _status(self, text: str) -> None:
        if self._redraws:
            width = shutil.get_terminal_size().columns - 1
            print(f"\r\x1b[K{_printable(text)[:width]}", end="", file=sys.stderr, flush=True)
        elif text:
            self._once(text)

    def _once(self, text: str) -> None:
        if text not in self._shown:
            self._shown.add(text)
            print("\r\x1b[K" * self._redraws + _printable(text), file=sys.stderr, flush=True)

    def _conclude(self, results: Path, ending: str) -> None:
        is_stale = not Ledger(results).is_newest("write_report")
        # A run for less than the report has not checked it.
        is_partial = any(w in _PARTS or w.startswith(f"{results}/") for w in self._arguments)
        is_checked = not is_partial or "report" in self._arguments
        is_current = is_checked and not is_stale and (results / FINDINGS).exists()
        findings: dict[str, list[str]] = {}
        if "warnings" in self._arguments:
            summary = json.loads((results / "warnings" / "summary.json").read_bytes())
            findings = {"Early warning": summary["findings"]}
        elif is_current:
            findings = json.loads((results / FINDINGS).read_bytes())
        for title, sentences in findings.items():
            more = [f"And {len(sentences) - _SHOWN_FINDINGS} more."] * (
                len(sentences) > _SHOWN_FINDINGS
            )
            shown = (f"  {_printable(one)}" for one in (*sentences[:_SHOWN_FINDINGS], *more))
            print(title, *shown, sep="\n")
        if is_current:
            print(f"{ending} The report is {results / REPORT}")
        else:
            warning = f" {STALE_REPORT}" * (is_stale and (results / REPORT).exists())
            print(f"{ending} The results are in {results}/.{warning}")

    def _fail(self) -> None:
        if self._log:
            print(f"The whole log is {self._log.name}", file=sys.stderr)
        if any("cannot be locked" in line for line in self._lines):
            self._errors = [
                f"{ERROR}another run is using this folder, or one was killed. If none is running, "
                f"type: chatterscope run {shlex.quote(self._config)} --unlock"
            ]
        # Without a message of ours, Snakemake's own is the cause.
        troubles = (n for n, line in enumerate(self._lines) if _TROUBLE.search(line))
        lines = dict.fromkeys(self._errors) or self._lines[next(troubles, 0) :][:30]
        print(*map(_printable, lines), sep="\n", file=sys.stderr)


def _printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
