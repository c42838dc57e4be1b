from chatterscope.embeddings.align import align
from chatterscope.embeddings.ppmi import Matrices
from chatterscope.embeddings.vectors import Vectors
from chatterscope.embeddings.vocabulary import Vocabulary
from chatterscope.pipeline.job import Job
from chatterscope.tables.export import write_rows


def main(job: Job) -> None:
    ppmi, folder = job.input("vocabulary").parent, job.folder("folder")
    vocabulary = Vocabulary.load(ppmi)
    matrices = Matrices(ppmi, vocabulary.buckets)
    solver = job.settings.embeddings.model_copy(update=job.values)
    values, objectives = align(matrices, matrices.pooled(), solver, job.settings.seed, job.threads)
    vectors = Vectors(
        vocabulary.terms.to_pylist(), vocabulary.buckets, values, vocabulary.uses, vocabulary.shared
    )
    vectors.save(folder, for_gensim=not job.values)
    write_rows(folder / "objective.csv", ["sweep", "objective"], enumerate(objectives, 1))
