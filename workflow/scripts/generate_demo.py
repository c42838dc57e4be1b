from chatterscope.pipeline.job import Job
from chatterscope.synthetic.files import write_labels, write_tweets
from chatterscope.synthetic.generator import generate


def main(job: Job) -> None:
    assert job.settings.synthetic
    chunks = list(generate(job.settings.synthetic.posts, job.settings.seed))
    write_tweets(job.output("posts"), chunks)
    if not job.keep_if_edited(job.target("labels")):  # as by the explorer
        write_labels(job.output("labels"), chunks)
