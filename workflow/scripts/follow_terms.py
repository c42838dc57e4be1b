import json

from chatterscope.pipeline.job import Job, run
from chatterscope.terms.trail import follow


def main(job: Job) -> None:
    folder = job.target("trail").with_suffix("")
    trail = follow(job.inputs("buckets"), folder, version=job.version, **job.settings)
    job.output("trail").write_text(json.dumps(trail, indent=1))


run(main)
