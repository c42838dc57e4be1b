import json
import shutil

from chatterscope.alarms.watch import single_words
from chatterscope.classifiers import scores, transfer
from chatterscope.classifiers.clusters import load_clustering
from chatterscope.classifiers.features import Steps
from chatterscope.classifiers.network import GRID, cross_validate
from chatterscope.classifiers.readiness import obstacle, watched_terms
from chatterscope.embeddings.vectors import Vectors
from chatterscope.pipeline.job import Job, log, run
from chatterscope.tables.export import write_frame, write_rows


def main(job: Job) -> None:
    settings, folder = job.settings, job.folder("classifiers")
    vectors = Vectors.load(job.input("vectors"))
    watched = watched_terms(vectors, single_words(settings["watch"], settings["segment"]))
    reason = obstacle(vectors, watched)
    (folder / "summary.json").write_text(json.dumps({"obstacle": reason}))
    if reason:
        log.warning(reason)
        write_rows(folder / "metrics.csv", scores.METRICS, [])
        return

    for path in job.inputs("others"):
        transfer.check_scorable(Vectors.load(path), vectors, str(path.parent))
    small = Vectors.load(job.input("small")).values
    clustering, clusters = load_clustering(job.input("clustering"))
    options = settings["epochs"], settings["folds"], settings["seed"], job.threads
    trials = {
        variant: cross_validate(Steps(vectors.values, small), watched, variant, clusters, *options)
        for variant in (GRID if settings["grid"] else GRID[:1])
    }
    judged = [scores.judge(variant, trial, watched) for variant, trial in trials.items()]
    write_rows(folder / "metrics.csv", scores.METRICS, (r for rows, _ in judged for r in rows))
    write_rows(
        folder / "thresholds.csv", scores.THRESHOLDS, (r for _, rows in judged for r in rows)
    )
    write_frame(folder / "discovered.csv", scores.discovered(trials[GRID[0]], watched, vectors))
    for table in job.input("clustering").glob("*.csv"):
        shutil.copy(table, folder)

    for number, path in enumerate(job.inputs("others"), 1):
        other = Vectors.load(path)
        scored = transfer.score_corpus(other, vectors, small, clustering, trials[GRID[0]], watched)
        (folder / "scored").mkdir(exist_ok=True)
        write_frame(folder / "scored" / f"{number}.terms.csv", scored)
        write_frame(folder / "scored" / f"{number}.buckets.csv", transfer.by_bucket(scored))


run(main)
