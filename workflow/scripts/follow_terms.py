from itertools import takewhile

from chatterscope.alarms.timeline import plan_steps, take_snapshots, write_timeline
from chatterscope.embeddings.bucket_index import read_corpus
from chatterscope.pipeline.job import Job


def main(job: Job) -> None:
    settings, folder = job.settings, job.target("index").parent
    steps = plan_steps(read_corpus(job.inputs("buckets")), folder, job.version)
    done = len([*takewhile(lambda step: job.reuse(step.path), steps)])
    options = settings.warnings.history, settings.embeddings.window, settings.seed
    take_snapshots(steps, done, job.draft, *options)
    write_timeline(job.output("index"), steps)
