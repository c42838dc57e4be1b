"""What the posts of each label say: frequent terms, their contrasts, their company, and themes."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from scipy.cluster import hierarchy

from chatterscope.posts.coded import Coded, distinct, tally
from chatterscope.posts.stopwords import is_stop_word
from chatterscope.posts.store import account_numbers
from chatterscope.relevance.keywords import folded, matched_tokens, patterns
from chatterscope.relevance.lda import fit_topics

COLUMNS = ["tokens", "author"]
_EXPLORED_POSTS = 100_000
_TERMS_PER_LABEL = 300
_TREE_WORDS = 30
_THEME_WORDS = 10
_THEME_POSTS = 3000


def sample(predictions: pd.DataFrame, seed: int) -> pd.Series:
    """Some candidates' labels by `row`: the given one, or else the chosen filter's."""
    labels = predictions["given"].fillna(predictions["label"]).set_axis(predictions["row"]).dropna()
    return labels.sample(min(len(labels), _EXPLORED_POSTS), random_state=seed).sort_index()


def explore(
    table: pa.Table, labels: np.ndarray, relevant: Sequence[str], settings: Mapping[str, Any]
) -> tuple[pd.DataFrame, dict[str, dict[str, Any]], pd.DataFrame]:
    """Term counts, each label's word tree, and the relevant posts' themes."""
    posts = Coded.of(table["tokens"])
    is_stop = is_stop_word(posts.terms, posts.counts(), settings["stop_words"], keep_negations=True)
    places = patterns(settings["place_names"], settings["segment"])
    # Folded only for finding the place names: readers should see the words' own spelling.
    posts = posts.keep_tokens(~is_stop[posts.tokens] & ~matched_tokens(folded(posts), places))
    counts = term_counts(posts, labels, account_numbers(table["author"]), settings["min_accounts"])
    words = counts[counts.index.get_level_values("kind") == "word"].droplevel("kind")

    def commonest(names: Sequence[str]) -> list[str]:
        totals = words.loc[:, words.columns.isin(names)].sum(axis=1)
        return list(totals[totals > 0].sort_values(ascending=False, kind="stable").index)

    trees = {
        name: word_tree(posts.keep_posts(labels == name), commonest([name])) for name in counts
    }
    on_topic = posts.keep_posts(np.isin(labels, relevant))
    found = themes(on_topic, commonest(relevant), settings["themes"], settings["seed"])
    return counts, {name: tree for name, tree in trees.items() if tree}, found


def term_counts(
    posts: Coded, labels: np.ndarray, accounts: np.ndarray, min_accounts: int
) -> pd.DataFrame:
    """Posts by label (columns) for each label's commonest words and bigrams (rows).

    A term of only a few accounts is left out, as it could point to them.
    """
    post, size = posts.post_of_token(), len(posts.terms)
    second = np.flatnonzero(post[1:] == post[:-1]) + 1
    pairs = (posts.tokens[second - 1].astype(np.int64) + 1) * size + posts.tokens[second]
    names, label = np.unique(labels, return_inverse=True)
    parts = []
    for kind, items, holder in (("word", posts.tokens, post), ("bigram", pairs, post[second])):
        grams, gram = np.unique(items, return_inverse=True)
        held = distinct(gram << 32 | holder)
        gram, holder = held >> 32, held & (2**32 - 1)
        counts = np.zeros((len(grams), len(names)), int)
        np.add.at(counts, (gram, label[holder]), 1)
        counts[tally(distinct(gram << 32 | accounts[holder]) >> 32)[1] < min_accounts] = 0
        top = distinct(np.argsort(-counts, axis=0, kind="stable")[:_TERMS_PER_LABEL].ravel())
        top = top[counts[top].any(1)]
        before, word = np.divmod(grams[top], max(size, 1))
        terms = posts.terms.take(word).to_pylist()
        if kind == "bigram":
            firsts = posts.terms.take(before - 1).to_pylist()
            terms = [f"{a} {b}" for a, b in zip(firsts, terms, strict=True)]
        index = pd.MultiIndex.from_product([[kind], terms], names=["kind", "term"])
        parts.append(pd.DataFrame(counts[top], index, names))
    return pd.concat(parts)


def word_tree(posts: Coded, words: Sequence[str]) -> dict[str, Any] | None:
    """Complete linkage on the Euclidean distances between columns of the post-term matrix."""
    words = list(words[:_TREE_WORDS])
    if len(words) < 3:
        return None
    columns = _matrix(posts, words)
    products = (columns.T @ columns).toarray()
    squares = np.diag(products)[:, None] + np.diag(products) - 2 * products
    linkage = hierarchy.linkage(np.sqrt(squares[np.triu_indices(len(words), 1)]), "complete")
    return {"words": words, "linkage": linkage.tolist()}


def themes(posts: Coded, words: Sequence[str], count: int, seed: int) -> pd.DataFrame:
    """LDA topics over the given words: each one's share of the posts and its top words."""
    matrix = _matrix(posts, words)
    rows = np.random.default_rng(seed).permutation(np.flatnonzero(np.diff(matrix.indptr)))[
        :_THEME_POSTS
    ]
    found = []
    if count and min(len(rows), len(words)) >= 2 * count:
        mixtures, weights = fit_topics(matrix[rows], count, seed)
        shares = mixtures.mean(0)
        for number, theme in enumerate(np.argsort(-shares), 1):
            top = np.argsort(-weights[theme])[:_THEME_WORDS]
            found.append((number, shares[theme], " ".join(words[index] for index in top)))
    return pd.DataFrame(found, columns=["theme", "share", "words"])


def _matrix(posts: Coded, words: Sequence[str]) -> sparse.csr_array:
    parts = np.ones(len(posts.tokens)), posts.tokens, posts.offsets
    return sparse.csr_array(parts, shape=(len(posts), len(posts.terms)))[:, posts.numbers(words)]
