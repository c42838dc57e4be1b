from chatterscope.embeddings.baseline import word2vec
from chatterscope.embeddings.counts import Bucket
from chatterscope.pipeline.job import Job, run


def main(job: Job) -> None:
    posts = Bucket.load(job.input("counts")).content()
    vectors = word2vec(posts, job.input("counts").stem, **job.settings)
    vectors.save(job.folder("vectors"), for_gensim=False)


run(main)
