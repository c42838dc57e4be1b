import json

from chatterscope.dumps.gather import gather
from chatterscope.pipeline.job import Job
from chatterscope.posts.paths import DELETED
from chatterscope.posts.store import write_shard
from chatterscope.tables.arrays import read_arrays


def main(job: Job) -> None:
    deleted = read_arrays(job.results / DELETED)["keys"]
    posts, tally = gather(job.target("facts").stem, job.inputs("indexes"), deleted)
    files = job.output("facts"), job.output("texts"), job.output("words")
    write_shard(*files, posts, job.settings.segment)
    job.output("tally").write_text(json.dumps(vars(tally)))
