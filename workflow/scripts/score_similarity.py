import json
from pathlib import Path

from chatterscope.embeddings.similarity import read_pairs, score, simlex_path
from chatterscope.embeddings.vectors import Vectors
from chatterscope.pipeline.job import Job
from chatterscope.tables.export import write_frame


def main(job: Job) -> None:
    paths = [simlex_path(), *map(Path, job.settings.embeddings.similarity_sets)]
    sets = {path.stem: read_pairs(path) for path in paths}
    models = [("aligned", job.input("vectors").parent)]
    models += [
        ("word2vec", index.with_name(bucket))
        for index in job.inputs("baselines")
        for bucket in json.loads(index.read_bytes())
    ]
    scores = score(((name, Vectors.load(folder)) for name, folder in models), sets)
    write_frame(job.output("scores"), scores)
