"""What the posts of each label say: frequent terms, their contrasts, their company, and themes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc
import pyarrow.parquet as pq
from scipy import sparse
from scipy.cluster import hierarchy

from chatterscope.posts.coded import Coded
from chatterscope.posts.side_tables import rows_for
from chatterscope.posts.store import account_numbers
from chatterscope.relevance.candidates import Tidier
from chatterscope.relevance.lda import fit_topics
from chatterscope.settings import Settings, Topic
from chatterscope.space.located import Selection
from chatterscope.tables.keys import distinct, distinct_pairs, tally

_EXPLORED_POSTS = 100_000
_TERMS_PER_LABEL = 300
_TREE_WORDS = 30
_THEME_WORDS = 10
_THEME_POSTS = 3000


def sample(
    selection: Selection, predictions: Path, tidier: Tidier
) -> tuple[Coded, np.ndarray, np.ndarray]:
    """Some candidates' terms, accounts and labels: the given one, or else the chosen filter's."""
    share = _EXPLORED_POSTS / max(pq.read_metadata(predictions).num_rows, 1)
    coded, accounts, labels = [], [np.zeros(0, np.uint64)], []
    for posts in selection:
        if not len(posts := posts.sample(share)):
            continue
        places, rows = rows_for(posts, predictions, ["given", "label"])
        label = pc.coalesce(rows["given"], rows["label"])
        posts = posts.keep(places[np.asarray(label.is_valid())])
        coded.append(tidier.terms(posts.words()))
        accounts.append(np.array(posts["account"]))
        labels += label.drop_null().to_pylist()
    return Coded.joined(coded), account_numbers(np.concatenate(accounts)), np.array(labels, object)


def explore(
    selection: Selection,
    predictions: Path,
    relevant: Sequence[str],
    topic: Topic,
    settings: Settings,
) -> tuple[pd.DataFrame, dict[str, dict[str, Any]], pd.DataFrame]:
    """Term counts, each label's word tree, and the relevant posts' themes."""
    tidier = Tidier(topic.place_names, settings.stop_words)
    posts, accounts, labels = sample(selection, predictions, tidier)
    posts = posts.without(tidier.stop.among(posts.terms, posts.counts()))
    counts = term_counts(posts, labels, accounts, settings.min_accounts)
    words = counts[counts.index.get_level_values("kind") == "word"].droplevel("kind")

    def commonest(names: Sequence[str]) -> list[str]:
        totals = words.loc[:, words.columns.isin(names)].sum(axis=1)
        return list(totals[totals > 0].sort_values(ascending=False, kind="stable").index)

    trees = {
        name: word_tree(posts.keep_posts(labels == name), commonest([name])) for name in counts
    }
    on_topic = posts.keep_posts(np.isin(labels, relevant))
    found = themes(on_topic, commonest(relevant), topic.themes, settings.seed)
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
        gram, holder = distinct_pairs(gram, holder)
        counts = np.zeros((len(grams), len(names)), int)
        np.add.at(counts, (gram, label[holder]), 1)
        counts[tally(distinct_pairs(gram, accounts[holder])[0])[1] < min_accounts] = 0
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
