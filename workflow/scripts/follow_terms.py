import json

from chatterscope.alarms.trail import follow
from chatterscope.pipeline.job import Job, run


def main(job: Job) -> None:
    folder = job.target("trail").with_suffix("")
    trail = follow(job.inputs("buckets"), folder, version=job.version, **job.settings)
    job.output("trail").write_text(json.dumps(trail, indent=1))


run(main)
