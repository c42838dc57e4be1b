import json

from chatterscope.embeddings.baseline import word2vec
from chatterscope.embeddings.bucket_index import read_indexes
from chatterscope.pipeline.job import Job


def main(job: Job) -> None:
    settings, buckets = job.settings.embeddings, read_indexes(job.inputs("buckets"))
    for bucket in buckets:
        options = settings.dimensions, settings.window, settings.min_count, job.settings.seed
        (folder := job.folder("folder") / bucket.name).mkdir()
        word2vec(bucket.content(), bucket.name, *options).save(folder, for_gensim=False)
    job.output("index").write_text(json.dumps([bucket.name for bucket in buckets]))
