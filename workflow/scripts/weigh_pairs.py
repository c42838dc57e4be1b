from chatterscope.alarms.watch import single_words
from chatterscope.embeddings.counts import Bucket
from chatterscope.embeddings.ppmi import write_matrices
from chatterscope.embeddings.vocabulary import Vocabulary
from chatterscope.pipeline.job import Job, run


def main(job: Job) -> None:
    settings = job.settings
    buckets = {path.stem: Bucket.load(path) for path in job.inputs("buckets")}  # mapped, not read
    vocabulary = Vocabulary.choose(
        buckets,
        settings["vocabulary"],
        single_words(settings["watch"], settings["segment"]),
        settings["min_count"],
        settings["seed"],
        settings["min_accounts"],
        job.threads,
    )
    vocabulary.save(job.folder("ppmi"))
    write_matrices(
        job.folder("ppmi"),
        vocabulary.buckets,
        lambda name: buckets[name].pairs_among(vocabulary.terms),
        job.threads,
    )


run(main)
