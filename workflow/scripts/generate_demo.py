from chatterscope.pipeline.job import Job, run
from chatterscope.synthetic.files import write_labels, write_tweets
from chatterscope.synthetic.generator import generate


def main(job: Job) -> None:
    chunks = list(generate(job.settings["posts"], job.settings["seed"]))
    write_tweets(job.output("posts"), chunks)
    write_labels(job.output("labels"), chunks)


run(main)
