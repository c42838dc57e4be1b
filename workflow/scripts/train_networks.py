import json
import shutil
from pathlib import Path

from chatterscope.classifiers import scores, transfer
from chatterscope.classifiers.clusters import load_clustering
from chatterscope.classifiers.features import Steps
from chatterscope.classifiers.network import GRID, cross_validate
from chatterscope.classifiers.readiness import watched_terms
from chatterscope.embeddings.vectors import Vectors
from chatterscope.pipeline.job import Job, log
from chatterscope.tables.export import write_frame, write_rows


def main(job: Job) -> None:
    settings, folder = job.settings, job.folder("classifiers")
    vectors = Vectors.load(job.input("vectors").parent)
    watched = watched_terms(vectors, settings.watch)
    clustered = job.input("clustering").parent
    others = [Path(results) / "embeddings" for results in settings.classifiers.score]
    job.asked = ["[!0-9]*", *(f"{number}.*" for number in range(1, len(others) + 1))]
    shutil.copy(job.input("clustering"), job.output("summary"))
    if reason := json.loads(job.input("clustering").read_bytes())["obstacle"]:
        log.warning(reason)
        write_rows(folder / "metrics.csv", scores.METRICS, [])
        return

    for path in others:
        transfer.check_scorable(Vectors.load(path), vectors, str(path.parent))
    small = Vectors.load(job.input("small").parent).values
    clustering, clusters = load_clustering(clustered)
    options = settings.classifiers.epochs, settings.classifiers.folds, settings.seed, job.threads
    trials = {
        variant: cross_validate(Steps(vectors.values, small), watched, variant, clusters, *options)
        for variant in (GRID if settings.classifiers.grid else GRID[:1])
    }
    judged = [scores.judge(variant, trial, watched) for variant, trial in trials.items()]
    write_rows(folder / "metrics.csv", scores.METRICS, (r for rows, _ in judged for r in rows))
    write_rows(
        folder / "thresholds.csv", scores.THRESHOLDS, (r for _, rows in judged for r in rows)
    )
    write_frame(folder / "discovered.csv", scores.discovered(trials[GRID[0]], watched, vectors))
    for table in ("clusters.csv", "layout.csv"):
        shutil.copy(clustered / table, folder)

    for number, path in enumerate(others, 1):
        other = Vectors.load(path)
        scored = transfer.score_corpus(other, vectors, small, clustering, trials[GRID[0]], watched)
        (folder / "scored").mkdir(exist_ok=True)
        write_frame(folder / "scored" / f"{number}.terms.csv", scored)
        write_frame(folder / "scored" / f"{number}.buckets.csv", transfer.by_bucket(scored))
