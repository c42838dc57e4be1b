from chatterscope.embeddings.vectors import Vectors
from chatterscope.pipeline.job import Job, run
from chatterscope.tables.export import write_rows
from chatterscope.terms.movers import COLUMNS, movers


def main(job: Job) -> None:
    write_rows(job.output("movers"), COLUMNS, movers(Vectors.load(job.input("vectors"))))


run(main)
