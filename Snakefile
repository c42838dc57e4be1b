# Chatterscope: from raw tweet dumps to a report. Without a config, it builds the demo.

import sys
from pathlib import Path

from snakemake.utils import update_config

from chatterscope.config import read_config, validate
from chatterscope.errors import UserError
from chatterscope.pipeline.plan import DEMO_FILES, Plan, read_catalog
from chatterscope.pipeline.wiring import RUN_SCRIPT, budget, errors_in, script_params
from chatterscope.settings import Settings

HOME = Path(workflow.basedir)

try:
    # Not `configfile:`, which would leak the demo's keys into a user's config.
    own_files = workflow.overwrite_configfiles
    given = {}
    for path in own_files or (
        [] if {"inputs", "communities"} & config.keys() else [HOME / "config/demo.yaml"]
    ):
        update_config(given, read_config(path))
    update_config(given, config)
    settings = validate(given, Settings)
    plan = Plan(settings)
except UserError as error:
    sys.exit(f"Error: {error}")

RESULTS = str(plan.results)
WORK = f"{RESULTS}/work"
LOGS = f"{RESULTS}/logs"


def script(name, /, **values):
    return script_params(HOME / f"workflow/scripts/{name}.py", **values)


def needs(key, files):
    """A target's files, or the reason why the config gives it none."""

    def inputs(_):
        return files or sys.exit(f"Error: this target needs {key} in the config.")

    return inputs


wildcard_constraints:
    month=r"\d{4}-\d\d",
    bucket=r"\d{4}-\d\d-\d\d",
    batch=r"[\w-]+",
    area="[^/]+",
    topic="[^/]+",
    name="[^/]+",


rule report:
    input:
        f"{RESULTS}/report/index.html",


include: "workflow/rules/posts.smk"
include: "workflow/rules/embeddings.smk"
include: "workflow/rules/classifiers.smk"
include: "workflow/rules/warnings.smk"
include: "workflow/rules/phrases.smk"
include: "workflow/rules/relevance.smk"
include: "workflow/rules/hotspots.smk"
include: "workflow/rules/communities.smk"
include: "workflow/rules/report.smk"


onstart:
    plan.remove_leftovers()
    plan.brief_explorer()


onsuccess:
    plan.remove_stale_periods()


onerror:
    print("", *errors_in(log), sep="\n", file=sys.stderr)
