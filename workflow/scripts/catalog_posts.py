import json

from chatterscope.dumps.catalog import build_catalog, read_index
from chatterscope.dumps.deletions import deleted_posts
from chatterscope.pipeline.history import History
from chatterscope.pipeline.job import Job, log
from chatterscope.tables.arrays import write_arrays


def main(job: Job) -> None:
    indexes = {path: read_index(path) for path in job.inputs("indexes")}
    dumps = [e["file"] for index in indexes.values() for e in index if e["counts"].get("records")]
    history = History.read(job.results) or History()
    if gone := history.vanished(dumps, job.values["inputs"]):
        log.warning("%d dump(s) of the last run are gone, such as %s.", len(gone), gone[0])
    deleting = [path for path, index in indexes.items() if any(e["deletes"] for e in index)]
    keys, by_day = deleted_posts(list(indexes), deleting)
    write_arrays(job.output("deleted"), keys=keys)
    catalog = build_catalog({path.stem: index for path, index in indexes.items()}, by_day)
    job.output("catalog").write_text(json.dumps(catalog))
    History(history.synthetic, dumps).save(job.results)
