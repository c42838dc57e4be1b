import json
from functools import reduce
from operator import add

from chatterscope.embeddings.bucket_index import read_corpus
from chatterscope.embeddings.ppmi import write_matrices
from chatterscope.embeddings.vocabulary import Vocabulary
from chatterscope.pipeline.job import Job, log
from chatterscope.posts.matcher import Matcher


def main(job: Job) -> None:
    settings = job.settings
    vocabulary, periods = Vocabulary.choose(
        read_corpus(job.inputs("buckets")),
        settings.embeddings,
        Matcher(settings.watch),
        settings.min_accounts,
        settings.seed,
        job.threads,
    )
    vocabulary.save(job.folder("ppmi"))
    write_matrices(
        job.folder("ppmi"),
        vocabulary.buckets,
        lambda name: reduce(add, (b.counts().pairs_among(vocabulary.terms) for b in periods[name])),
        job.threads,
    )
    pooled = max(map(len, periods.values()))
    note = f"Buckets are too small for word vectors, so every {pooled} of them share theirs."
    job.output("summary").write_text(json.dumps({"note": note * (pooled > 1)}))
    if pooled > 1:
        log.warning(note)
