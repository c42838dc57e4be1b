"""The conventional way, for comparison: word2vec trained on one bucket alone."""

import numpy as np
from gensim.models import Word2Vec

from chatterscope.embeddings.vectors import Vectors
from chatterscope.posts.coded import Coded


def word2vec(
    posts: Coded, bucket: str, dimensions: int, window: int, min_count: int, seed: int
) -> Vectors:
    """CBOW for 5 epochs, on one thread, as more are not repeatable."""
    uses = posts.counts()
    terms, values = [], np.zeros((0, dimensions), np.float32)
    if (uses >= min_count).any():
        words = np.array(posts.terms.to_pylist(), object)[posts.tokens]
        sentences = [sentence.tolist() for sentence in np.split(words, posts.offsets[1:-1])]
        options = {"window": window, "min_count": min_count, "seed": seed, "workers": 1}
        model = Word2Vec(sentences, vector_size=dimensions, **options).wv
        terms, values = model.index_to_key, model.vectors
    uses = uses[posts.numbers(terms)][None]
    return Vectors(terms, [bucket], values[None], uses, uses > 0)
