"""Movers and classifiers, on generated posts."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import coded
from scipy.stats import ortho_group, spearmanr
from sklearn.metrics import roc_auc_score

from chatterscope.classifiers import scores
from chatterscope.classifiers.features import Steps
from chatterscope.classifiers.network import Variant, cross_validate
from chatterscope.classifiers.transfer import rotate_onto
from chatterscope.embeddings.align import align
from chatterscope.embeddings.pairs import count_pairs
from chatterscope.embeddings.ppmi import ppmi
from chatterscope.embeddings.vectors import Vectors, unit
from chatterscope.movers import movers, shifts
from chatterscope.settings import Embeddings
from chatterscope.synthetic.generator import generate

SIZE, BUCKETS, POSTS = 1500, 6, 15_000


def embedded(swap=()):
    """Posts in shuffled order. From the fourth bucket on, `swap`'s terms trade places in pairs."""
    texts = next(generate(BUCKETS * POSTS))["text"]
    posts = coded(texts.take(np.random.default_rng(0).permutation(len(texts))).to_pylist())
    order = np.argsort(-posts.counts(), kind="stable")
    tokens, trade = np.argsort(order)[posts.tokens], np.arange(len(order))
    trade[list(swap)] = np.reshape(swap, (-1, 2))[:, ::-1].ravel()
    halves, uses = [], []
    for bucket in range(BUCKETS):
        offsets = posts.offsets[bucket * POSTS : (bucket + 1) * POSTS + 1]
        part = tokens[offsets[0] : offsets[-1]]
        part = trade[part] if bucket >= 3 else part
        halves.append(count_pairs(part, offsets - offsets[0], SIZE, 5))
        uses.append(np.bincount(part)[:SIZE])
    values, _ = align(
        [*map(ppmi, halves)], ppmi(sum(halves[1:], halves[0])), Embeddings(dimensions=40)
    )
    terms = posts.terms.take(order[:SIZE]).to_pylist()
    return Vectors(terms, [*map(str, range(BUCKETS))], values, np.array(uses), np.array(uses) > 0)


@pytest.fixture(scope="module")
def still():
    return embedded()


def test_swapped_words_are_the_movers(still):
    pairs = np.random.default_rng(1).permutation(np.arange(30, 1000)).reshape(-1, 2)
    # Two words of one theme already mean the same.
    swap = pairs[unit(still.values[0])[pairs].prod(1).sum(1) < 0.5][:100].ravel()
    vectors = embedded(swap)
    z = shifts(vectors)[1][2]
    judged = ~np.isnan(z)
    assert roc_auc_score(np.isin(np.arange(SIZE), swap)[judged], z[judged]) >= 0.95
    top = next(row for row in movers(vectors) if row[0] == "3")
    assert vectors.number[top[2]] in swap and top[-2] != top[-1]


def test_movers_show_no_word_of_one_account(still):
    shared = still.shared & (np.arange(SIZE) % 2 == 0)
    shown = {
        w
        for row in movers(replace(still, shared=shared))
        for w in ", ".join([row[2], *row[-2:]]).split(", ")
    }
    assert shown and shown <= set(still.terms[::2])


def test_on_shuffled_time_movers_do_not_follow_frequency(still):
    for z, uses in zip(shifts(still)[1], still.uses[1:], strict=True):
        assert abs(spearmanr(z, uses, nan_policy="omit").statistic) < 0.2


@pytest.mark.parametrize(("split", "low", "high"), [("by_word", 0.44, 0.56), ("mixed", 0.6, 1)])
def test_random_labels_fool_only_the_mixed_split(still, split, low, high):
    watched = np.random.default_rng(0).random(SIZE) < 0.15
    variant = Variant(split=split)
    trial = cross_validate(Steps(still.values), watched, variant, epochs=[15], folds=3)
    by_row = dict(zip(scores.METRICS, scores.judge(variant, trial, watched)[0][0], strict=True))
    assert low < by_row["roc_auc"] < high


def test_another_corpus_is_turned_into_the_home_space(still):
    turned = replace(still, values=3 * still.values @ ortho_group.rvs(40, random_state=0))
    assert rotate_onto(turned, still) == pytest.approx(still.values, abs=1e-2)
