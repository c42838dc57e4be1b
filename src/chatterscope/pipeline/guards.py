"""What stops a run before it can do harm."""

import os
from pathlib import Path

from chatterscope.errors import UserError
from chatterscope.pipeline import version_1
from chatterscope.pipeline.history import History
from chatterscope.pipeline.plan import Plan

OUTPUT_FOLDERS = (
    *("work", "logs", "posts", "ingest", "embeddings", "quality", "classifiers", "warnings"),
    *("movers", "phrases", "relevance", "hotspots", "hotspots-exact", "communities", "report"),
)


def history_of(plan: Plan) -> History | None:
    """None for a new study."""
    if history := History.read(plan.results):
        return history
    if version_1.is_unadopted(plan.ledger):
        return History(version_1.is_demo(plan.results), version_1.dumps(plan.results))
    jobs = plan.ledger.jobs()
    return History("generate_demo" in jobs) if jobs else None


def check(plan: Plan) -> None:
    _refuse_inputs_among_results(plan)
    if history := history_of(plan):
        if plan.generated and not history.synthetic:
            raise UserError(
                f"{plan.results} holds a real study, which the demo would mix with. Run the demo "
                "in another folder, or with `--config results=demo-results`."
            )
        if not plan.generated:  # the catalog asks again, knowing which files are dumps
            found = [source.path for source in plan.found.sources]
            history.vanished(found, [entry.path for entry in plan.given.inputs])
    if plan.given.inputs and not (plan.found.sources or plan.generated):
        raise UserError("inputs: the folders hold no files.")
    key = plan.given.pseudonym_key
    has_pseudonyms = history and (history.dumps or (plan.results / "posts").exists())
    if plan.given.inputs and has_pseudonyms and not Path(key).exists():
        raise UserError(
            f"pseudonym_key: {key} is missing, and {plan.results} was made with one. Restore it "
            "from your backup. Or, to give every account a new pseudonym, write 64 random "
            "hexadecimal digits into that file, such as those of `openssl rand -hex 32`."
        )


def _refuse_inputs_among_results(plan: Plan) -> None:
    replaced = tuple(f"{(plan.results / name).resolve()}/" for name in OUTPUT_FOLDERS)
    named = [entry.path for entry in plan.given.inputs] + plan.side_files
    real = [(path, os.path.realpath(path)) for path in named] + plan.found.real_paths
    for path, resolved in real:
        if f"{resolved}/".startswith(replaced):
            raise UserError(
                f"{path} lies where runs write their results: move it out of {plan.results}, or "
                "choose another `results` folder."
            )
