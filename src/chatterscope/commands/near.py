from argparse import Namespace

from chatterscope.embeddings.vectors import Vectors


def main(options: Namespace) -> None:
    vectors = Vectors.load(options.results / "embeddings")
    term = vectors.find(options.term)
    print(f"{'bucket':<10} {'uses':>7}  nearest to {vectors.terms[term]}")
    for index, bucket in enumerate(vectors.buckets):
        uses = vectors.uses[index, term]
        # Without uses, its vector only echoes the buckets beside it.
        [nearest] = vectors.neighbours(index, [term], options.top) if uses else [[]]
        print(f"{bucket} {uses:>7,}  {', '.join(word for word, _ in nearest) or '-'}")
