from pathlib import Path

from chatterscope.embeddings.similarity import read_pairs, score, simlex_path
from chatterscope.embeddings.vectors import Vectors
from chatterscope.pipeline.job import Job, run
from chatterscope.tables.export import write_frame


def main(job: Job) -> None:
    paths = [simlex_path(), *map(Path, job.settings["sets"])]
    sets = {path.stem: read_pairs(path) for path in paths}
    models = [("aligned", job.input("vectors"))]
    models += [("word2vec", folder) for folder in job.inputs("baselines")]
    scores = score(((name, Vectors.load(folder)) for name, folder in models), sets)
    write_frame(job.output("scores"), scores)


run(main)
