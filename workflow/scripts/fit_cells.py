from chatterscope.phrases.evaluation import COLUMNS
from chatterscope.phrases.fitting import fit_area
from chatterscope.pipeline.job import Job, run
from chatterscope.tables.export import write_rows


def main(job: Job) -> None:
    atlas, evaluation = fit_area(job.inputs("posts"), job.settings)
    atlas.save(job.folder("atlas"))
    write_rows(job.folder("atlas") / "evaluation.csv", COLUMNS, evaluation)


run(main)
