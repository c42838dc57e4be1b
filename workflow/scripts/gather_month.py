import json

from chatterscope.dumps.months import MonthTally, month_posts
from chatterscope.pipeline.job import Job, run
from chatterscope.posts.store import write_posts


def main(job: Job) -> None:
    month, tally = job.target("posts").stem, MonthTally()
    posts = month_posts(month, job.inputs("indexes"), tally, job.settings["segment"])
    write_posts(job.output("posts"), posts)
    job.output("tally").write_text(json.dumps(vars(tally)))


run(main)
