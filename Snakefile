# Chatterscope: from raw tweet dumps to a report. Without a config, it builds the demo.

import sys
from functools import partial
from pathlib import Path

from snakemake.utils import update_config

from chatterscope.config import read_config, validate
from chatterscope.errors import ERROR, RESULTS_ARE, exit_on_user_error
from chatterscope.pipeline import guards, lifecycle, preloader, shards
from chatterscope.pipeline.fingerprint import Fingerprints
from chatterscope.pipeline.plan import DEMO_LABELS, DEMO_POSTS, Plan, read_catalog
from chatterscope.pipeline.wiring import RUN_SCRIPT, Stage, Wiring, budget, errors_in
from chatterscope.posts import paths
from chatterscope.settings import Settings

with exit_on_user_error():
    # Not `configfile:`, which would leak the demo's keys into a user's config.
    demo = Path(workflow.basedir) / "config/demo.yaml"
    given = {}
    for path in workflow.overwrite_configfiles or (
        [] if {"inputs", "communities"} & config.keys() else [demo]
    ):
        update_config(given, read_config(path))
    update_config(given, config)
    plan = Plan(validate(given, Settings))
    guards.check(plan)

settings = plan.settings
RESULTS = str(plan.results)
WORK = f"{RESULTS}/work"
fingerprints = Fingerprints(plan.results / "work" / "fingerprints.json")
stage = partial(Stage, Wiring(workflow, plan, fingerprints))
print(f"{RESULTS_ARE}{RESULTS}", file=sys.stderr)


def target(key, *files):
    """A target's files, or the reason why the config gives it none. Accounting is always built."""

    def own(_):
        return files or sys.exit(f"{ERROR}this target needs {key} in the config.")

    # Apart from the months, which wait for the catalog, so that `onstart` sees every result.
    return [LAST_SETTINGS, own, *[INGEST, lambda _: exports()] * bool(settings.inputs)]


wildcard_constraints:
    shard=r"\d{8}-[\w-]+",
    months=r"\d{6}-\d{6}",
    batch=r"\w+",
    area="[^/]+",
    topic="[^/]+",
    name="[^/]+",


include: "workflow/rules/posts.smk"
include: "workflow/rules/embeddings.smk"
include: "workflow/rules/classifiers.smk"
include: "workflow/rules/warnings.smk"
include: "workflow/rules/phrases.smk"
include: "workflow/rules/relevance.smk"
include: "workflow/rules/hotspots.smk"
include: "workflow/rules/communities.smk"
include: "workflow/rules/report.smk"


rule report:
    input:
        *target("", f"{RESULTS}/{paths.REPORT}"),


onstart:
    if workflow.executor_plugin.common_settings.local_exec:
        preloader.start()
    with exit_on_user_error():
        lifecycle.begin(plan, [job.output for job in workflow.dag.jobs])


onsuccess:
    has_posts = any(job.rule.name == "account_for_records" for job in workflow.dag.jobs)
    lifecycle.finish(plan, jobs_on_posts() if has_posts else {})
    fingerprints.save()


onerror:
    print("", *errors_in(log), sep="\n", file=sys.stderr)
