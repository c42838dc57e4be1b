from chatterscope.embeddings.vectors import Vectors
from chatterscope.movers import COLUMNS, movers
from chatterscope.pipeline.job import Job
from chatterscope.tables.export import write_rows


def main(job: Job) -> None:
    write_rows(job.output("movers"), COLUMNS, movers(Vectors.load(job.input("vectors").parent)))
