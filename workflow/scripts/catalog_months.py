import json
from pathlib import Path

from chatterscope.dumps.catalog import build_catalog
from chatterscope.pipeline.job import Job, run
from chatterscope.pipeline.leftovers import remove_all_but


def main(job: Job) -> None:
    catalog = build_catalog(job.inputs("indexes"))
    job.output("catalog").write_text(json.dumps(catalog))
    results = Path(job.settings["results"])
    remove_all_but(results / "posts", catalog["months"], "????-??.parquet")


run(main)
