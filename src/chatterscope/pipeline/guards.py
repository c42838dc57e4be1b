"""What stops a run before it can do harm."""

import json
import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from chatterscope.errors import UserError
from chatterscope.pipeline import version_1
from chatterscope.pipeline.plan import Plan
from chatterscope.pipeline.receipts import LEDGER, write_whole

OUTPUT_FOLDERS = (
    *("work", "logs", "posts", "ingest", "embeddings", "quality", "classifiers", "warnings"),
    *("movers", "phrases", "relevance", "hotspots", "hotspots-exact", "communities", "report"),
)


@dataclass
class History:
    """What the last run knew, and this one cannot see for itself."""

    synthetic: bool
    dump_folders: list[str] = field(default_factory=list)  # that held dumps, at any depth

    @classmethod
    def read(cls, plan: Plan) -> "History | None":
        with suppress(OSError, ValueError, TypeError):
            return cls(**json.loads((plan.results / LEDGER / "history").read_bytes()))
        if version_1.is_unadopted(plan.ledger):
            folders = _folders(version_1.dumps(plan.results))
            return cls((plan.results / "logs/generate_demo.log").exists(), folders)
        jobs = plan.ledger.jobs()
        return cls("generate_demo" in jobs) if jobs else None

    @classmethod
    def record(cls, plan: Plan) -> None:
        history = cls(bool(plan.generated), _folders([s.path for s in plan.found.sources]))
        write_whole(plan.results / LEDGER / "history", json.dumps(vars(history)))


def check(plan: Plan) -> None:
    _refuse_inputs_among_results(plan)
    if history := History.read(plan):
        if plan.generated and not history.synthetic:
            raise UserError(
                f"{plan.results} holds a real study, which the demo would mix with. Run the demo "
                "in another folder, or with `--config results=demo-results`."
            )
        _refuse_emptied_folders(plan, history)
    if plan.given.inputs and not (plan.found.sources or plan.generated):
        raise UserError("inputs: the folders hold no files.")
    key = plan.given.pseudonym_key
    has_pseudonyms = history and (history.dump_folders or (plan.results / "posts").exists())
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


def _refuse_emptied_folders(plan: Plan, history: History) -> None:
    """A disk that is not mounted looks like an empty folder."""
    for folder in plan.found.empty_folders:
        if os.path.normpath(folder) in history.dump_folders:
            raise UserError(
                f"inputs: {folder} held dumps in the last run, and is empty now. Is its disk "
                "mounted? If its posts should leave the study, delete the folder and take it out "
                "of `inputs`."
            )


def _folders(dumps: list[str]) -> list[str]:
    parents = {os.path.normpath(Path(dump).parent) for dump in dumps}
    return sorted(parents | {str(above) for parent in parents for above in Path(parent).parents})
