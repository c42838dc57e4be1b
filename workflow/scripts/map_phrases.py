import shutil

from chatterscope.phrases.atlas import Atlas
from chatterscope.phrases.query import where
from chatterscope.pipeline.job import Job, log
from chatterscope.report.sections.phrases import save_answer
from chatterscope.tables.export import write_rows
from chatterscope.tables.names import file_names


def main(job: Job) -> None:
    settings, folder = job.settings, job.folder("maps")
    atlas, names = Atlas.load(job.input("atlas").parent, job.store), file_names(settings.phrases)
    rows = []
    for phrase, name in names.items():
        answer = where(atlas, phrase, settings.phrase_model.estimate_unsaid)
        paths = [folder / f"{name}.{kind}" for kind in ("csv", "geojson", "png")]
        save_answer(answer, atlas.corpus.cells, paths)
        rows.append([phrase, name, answer.message, answer.finding, answer.posts, answer.accounts])
        if not answer.rows:
            log.warning("%s: %s", atlas.fitting.area, answer.message)
    header = ["phrase", "file", "message", "finding", "posts", "accounts"]
    write_rows(job.output("phrases"), header, rows)
    shutil.copy(job.input("evaluation"), job.output("evaluation"))
    job.asked = [f"{name}.*" for name in names.values()]
