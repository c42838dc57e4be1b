from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from chatterscope.alarms.examples import example_texts
from chatterscope.alarms.levels import Bars
from chatterscope.alarms.outlook import warn
from chatterscope.alarms.snapshots import Snapshot
from chatterscope.alarms.trail import walk
from chatterscope.alarms.warning_files import write_outlook
from chatterscope.alarms.watch import watch_terms
from chatterscope.embeddings.counts import Bucket
from chatterscope.pipeline.job import Job, log, run
from chatterscope.posts.buckets import BucketSize


def main(job: Job) -> None:
    settings, work = job.settings, job.input("trail").parent
    watch, bars = watch_terms(settings["watch"], settings["segment"]), Bars(**settings["bars"])
    outlook = warn(walk(work), watch, bars, BucketSize.parse(settings["bucket"]))

    def examples_in(step: tuple[str, Bucket, Snapshot]) -> list[list[str]]:
        rows = [row["examples"] for row in outlook.terms if row["bucket"] == step[0]]
        return example_texts(work.parent / "posts", step[1], rows)

    with ThreadPoolExecutor(job.threads) as workers:
        examples = list(chain.from_iterable(workers.map(examples_in, walk(work))))
    write_outlook(job.folder("warnings"), outlook, examples)
    if absent := sum(not posts for posts in outlook.watch_posts.values()):
        log.warning("%d watch term(s) never occur: see warnings/watch.csv.", absent)
    if len(outlook.volume) <= bars.min_history:
        log.warning("Alarms need over %d buckets: choose a shorter `bucket`.", bars.min_history)


run(main)
