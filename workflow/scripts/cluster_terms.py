from chatterscope.alarms.watch import single_words
from chatterscope.classifiers.clusters import Clustering, incidence, layout, save_clustering
from chatterscope.classifiers.features import Steps
from chatterscope.classifiers.readiness import obstacle, watched_terms
from chatterscope.embeddings.vectors import Vectors
from chatterscope.pipeline.job import Job, run
from chatterscope.tables.export import write_frame


def main(job: Job) -> None:
    settings, folder = job.settings, job.folder("clustering")
    vectors = Vectors.load(job.input("vectors"))
    watched = watched_terms(vectors, single_words(settings["watch"], settings["segment"]))
    if obstacle(vectors, watched):
        return
    steps = Steps(vectors.values, Vectors.load(job.input("small")).values)
    model = Clustering.fit(steps, settings["clusters"], settings["seed"])
    clusters, positions = model.assign(steps)
    save_clustering(folder, model, clusters)
    write_frame(folder / "clusters.csv", incidence(clusters, watched))
    write_frame(folder / "layout.csv", layout(vectors, positions, watched))


run(main)
