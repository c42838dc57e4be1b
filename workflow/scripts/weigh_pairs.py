from chatterscope.embeddings.counts import Bucket
from chatterscope.embeddings.ppmi import write_matrices
from chatterscope.embeddings.vocabulary import Vocabulary
from chatterscope.pipeline.job import Job, run
from chatterscope.terms.watch import single_words


def main(job: Job) -> None:
    settings, paths = job.settings, {path.stem: path for path in job.inputs("buckets")}
    vocabulary = Vocabulary.choose(
        lambda: ((name, Bucket.load(path)) for name, path in paths.items()),
        settings["vocabulary"],
        single_words(settings["watch"], settings["segment"]),
        settings["min_count"],
        settings["seed"],
        settings["min_accounts"],
    )
    vocabulary.save(job.folder("ppmi"))
    halves = (
        (name, Bucket.load(paths[name]).pairs_among(vocabulary.terms))
        for name in vocabulary.buckets
    )
    write_matrices(job.folder("ppmi"), halves)


run(main)
