from dataclasses import replace

from chatterscope.embeddings.bucket_index import buckets_in, write_index
from chatterscope.embeddings.counts import count_bucket
from chatterscope.pipeline.job import Job
from chatterscope.posts.buckets import Span
from chatterscope.posts.stop_words import StopWords
from chatterscope.space.located import Selection


def main(job: Job) -> None:
    settings, folder = job.settings, job.target("index").parent
    area = next(iter(settings.areas), None)
    corpus = Selection.of(job.store, settings.timezone, area).during(Span(*job.values["span"]))
    stop, buckets = StopWords(settings.stop_words), []
    for bucket, posts in buckets_in(corpus, settings.buckets, folder, job.version):
        if not job.reuse(bucket.path, bucket.texts_path):
            draft = replace(bucket, path=job.draft(bucket.path))
            count_bucket(draft, posts, settings.embeddings.window, stop)
        buckets.append(bucket)
    write_index(job.output("index"), buckets)
