from argparse import Namespace

from chatterscope.embeddings.vectors import Vectors


def main(options: Namespace) -> None:
    vectors = Vectors.load(options.results / "embeddings")
    term = vectors.find(options.term)
    if note := vectors.lookup_note(options.term):
        print(note)
    print(f"{'bucket':<10} {'uses':>7}  nearest to {vectors.terms[term]}")
    company = vectors.company(term, options.top)
    for bucket, uses, nearest in zip(vectors.buckets, vectors.uses[:, term], company, strict=True):
        print(f"{bucket} {uses:>7,}  {nearest}")
