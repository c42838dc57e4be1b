"""What happens around the jobs of a run."""

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from chatterscope.dumps.key import load_key
from chatterscope.errors import NOTE, STALE_REPORT
from chatterscope.pipeline import version_1
from chatterscope.pipeline.guards import history_of
from chatterscope.pipeline.history import History
from chatterscope.pipeline.ownership import Owner
from chatterscope.pipeline.plan import Plan
from chatterscope.pipeline.receipts import RECEIPTS
from chatterscope.posts.paths import REPORT
from chatterscope.relevance.typed import keep_typed_labels, labels_folder, sheet_path


def tell(message: str) -> None:
    print(f"{NOTE}{message}", file=sys.stderr)


def begin(plan: Plan, outputs: Iterable[Iterable[str]]) -> None:
    """`outputs` are those of each job that will run. Snakemake deletes them before it does."""
    ledger, topics = plan.ledger, [topic.name for topic in plan.settings.topics]
    history = history_of(plan) or History()
    if version_1.is_unadopted(ledger):
        version_1.adopt(ledger, plan.generated)
    ledger.mend()
    sheets = {ledger.name(sheet_path(plan.results, topic)) for topic in topics}
    doomed = []
    for files in outputs:
        names = [ledger.name(Path(file)) for file in files]
        for receipt in (name for name in names if name.startswith(RECEIPTS)):
            owner = Owner(ledger, receipt[len(RECEIPTS) + 1 : -len(".json")], tell)
            owner.refuse_foreign(names)
            doomed += [(owner, name) for name in names if name not in sheets]
    for owner, name in doomed:
        owner.set_aside_if_edited(name)
    for topic in topics:
        keep_typed_labels(plan.results, topic)
    for folder in labels_folder(plan.results, "").glob("*/"):
        if folder.name not in topics:
            tell(f"No topic uses the labels in {folder}: rename it as one.")
    if plan.settings.inputs:
        load_key(Path(plan.settings.pseudonym_key))
        History(bool(plan.generated), history.dumps).save(plan.results)


def finish(plan: Plan, current: Mapping[str, Iterable[str]]) -> None:
    """Remove the work on posts that are gone. `current` has the jobs that such rules have now."""
    ledger = plan.ledger
    jobs = {f"{rule}/{item}" for rule, items in current.items() for item in items}
    for job in ledger.jobs():
        if job.partition("/")[0] in current and job not in jobs:
            Owner(ledger, job, tell).retire()
    if (plan.results / REPORT).exists() and not ledger.is_newest("write_report"):
        print(STALE_REPORT, file=sys.stderr)
    elif (plan.results / REPORT).exists():
        print(f"The report is {plan.results / REPORT}", file=sys.stderr)
