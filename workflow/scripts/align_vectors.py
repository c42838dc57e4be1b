from chatterscope.embeddings.align import Weights, align
from chatterscope.embeddings.ppmi import read_matrices
from chatterscope.embeddings.vectors import Vectors
from chatterscope.embeddings.vocabulary import Vocabulary
from chatterscope.pipeline.job import Job, run
from chatterscope.tables.export import write_rows


def main(job: Job) -> None:
    settings, folder = job.settings, job.folder("vectors")
    vocabulary = Vocabulary.load(job.input("ppmi"))
    values, objectives = align(
        *read_matrices(job.input("ppmi")),
        settings["dimensions"],
        Weights(**settings["weights"]),
        settings["sweeps"],
        settings["seed"],
        job.threads,
    )
    vectors = Vectors(
        vocabulary.terms.to_pylist(), vocabulary.buckets, values, vocabulary.uses, vocabulary.shared
    )
    vectors.save(folder, settings["for_gensim"])
    write_rows(folder / "objective.csv", ["sweep", "objective"], enumerate(objectives, 1))


run(main)
