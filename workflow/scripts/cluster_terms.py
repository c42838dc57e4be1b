import json

from chatterscope.classifiers.clusters import Clustering, incidence, layout, save_clustering
from chatterscope.classifiers.features import Steps
from chatterscope.classifiers.readiness import obstacle, watched_terms
from chatterscope.embeddings.vectors import Vectors
from chatterscope.pipeline.job import Job
from chatterscope.tables.export import write_frame


def main(job: Job) -> None:
    settings, folder = job.settings, job.folder("clustering")
    vectors = Vectors.load(job.input("vectors").parent)
    watched = watched_terms(vectors, settings.watch)
    reason = obstacle(vectors, watched)
    job.output("summary").write_text(json.dumps({"obstacle": reason}))
    if reason:
        return
    steps = Steps(vectors.values, Vectors.load(job.input("small").parent).values)
    model = Clustering.fit(steps, settings.classifiers.clusters, settings.seed)
    clusters, positions = model.assign(steps)
    save_clustering(folder, model, clusters)
    write_frame(folder / "clusters.csv", incidence(clusters, watched))
    write_frame(folder / "layout.csv", layout(vectors, positions, watched))
