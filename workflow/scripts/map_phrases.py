import shutil

from chatterscope.phrases import files
from chatterscope.phrases.atlas import Atlas
from chatterscope.phrases.query import where
from chatterscope.pipeline.job import Job, log, run
from chatterscope.report.sections.phrases import save_answer
from chatterscope.tables.export import write_rows
from chatterscope.tables.names import file_names


def main(job: Job) -> None:
    settings, folder = job.settings, job.folder("maps")
    atlas = Atlas.load(job.input("atlas"))
    summary = []
    for phrase, name in file_names(settings["phrases"]).items():
        answer = where(atlas, phrase, settings["estimate_unsaid"])
        paths = [folder / f"{name}.{kind}" for kind in ("csv", "geojson", "png")]
        save_answer(answer, atlas.corpus.cells, paths)
        summary.append([phrase, name, answer.message])
        if not answer.rows:
            log.warning("%s: %s", job.target("maps").name, answer.message)
    write_rows(folder / files.SUMMARY, ["phrase", "file", "message"], summary)
    shutil.copy(job.input("atlas") / "evaluation.csv", folder / files.EVALUATION)


run(main)
