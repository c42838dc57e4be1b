from chatterscope.phrases.evaluation import COLUMNS
from chatterscope.phrases.fitting import fit_area
from chatterscope.pipeline.job import Job
from chatterscope.tables.export import write_rows


def main(job: Job) -> None:
    [area] = job.settings.areas
    atlas, evaluation = fit_area(job.store, area, job.settings)
    atlas.save(job.output("atlas"))
    write_rows(job.output("evaluation"), COLUMNS, evaluation)
