from chatterscope.pipeline.job import Job
from chatterscope.posts.months import write_months
from chatterscope.posts.paths import MONTH


def main(job: Job) -> None:
    write_months(job.store, lambda month: job.draft(job.results / MONTH.format(month=month)))
