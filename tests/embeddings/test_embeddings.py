from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from chatterscope.embeddings.align import Alignment, align, decompose
from chatterscope.embeddings.pairs import count_pairs
from chatterscope.embeddings.ppmi import ppmi
from chatterscope.embeddings.vocabulary import choose_terms
from chatterscope.settings import Embeddings

POSTS = st.lists(st.lists(st.integers(0, 7), max_size=12), min_size=1, max_size=15)
WEIGHTS = {"ridge": 1, "symmetry": 3, "smoothing": 2}


def half_counts(posts, size, window):
    tokens = np.array([token for post in posts for token in post], np.int32)
    return count_pairs(tokens, np.cumsum([0, *map(len, posts)]), size, window)


def looped_counts(posts, size, window):
    counts = np.zeros((size, size))
    for post in posts:
        for i, word in enumerate(post):
            for j, context in enumerate(post):
                if 0 < abs(i - j) <= window and max(word, context) < size:
                    counts[word, context] += 1
    return counts


@given(POSTS, st.integers(1, 6))
def test_counts_match_a_plain_loop(posts, window):
    half = half_counts(posts, 6, window).toarray()
    assert (half + half.T == looped_counts(posts, 6, window)).all()


@given(POSTS)
def test_ppmi_matches_its_formula(posts):
    n = looped_counts(posts, 8, 3)
    with np.errstate(divide="ignore", invalid="ignore"):
        expected = np.nan_to_num(np.log(n * n.sum() / np.outer(n.sum(1), n.sum(0))).clip(0))
    assert ppmi(half_counts(posts, 8, 3)).toarray() == pytest.approx(expected, abs=1e-5)


@pytest.fixture
def matrices():
    random = np.random.default_rng(0)
    return [ppmi(half_counts(random.zipf(1.3, (300, 8)) % 40, 40, 5)) for _ in range(4)]


def objective(solver):
    u, w, weights = solver.words.astype(float), solver.contexts.astype(float), solver.weights
    total = sum(np.square(y - a @ b.T).sum() for y, a, b in zip(solver.matrices, u, w, strict=True))
    total += weights.symmetry * np.square(u - w).sum()
    for side in (u, w):
        total += weights.ridge * np.square(side).sum()
        total += weights.smoothing * np.square(np.diff(side, axis=0)).sum()
    return total / 2


def test_the_objective_falls_at_each_step(matrices):
    solver = Alignment(matrices, decompose(matrices[0], 6, 0), Embeddings(**WEIGHTS))
    values = [objective(solver)]
    for bucket in [*range(4)] * 3:
        for own, other in ((solver.words, solver.contexts), (solver.contexts, solver.words)):
            solver.update(bucket, matrices[bucket], own, other)
            values.append(objective(solver))
    assert all(after < before for before, after in pairwise(values))
    assert solver.sweep() == pytest.approx(objective(solver), rel=1e-4)


def test_equal_buckets_show_no_shift_at_either_end(matrices):
    vectors, _ = align(
        matrices[:1] * 5, matrices[0], Embeddings(dimensions=6, sweeps=200, **WEIGHTS)
    )
    assert np.abs(np.diff(vectors, axis=0)).max() < 0.01


def test_threads_do_not_change_the_result():
    half = sparse.triu(sparse.random_array((2500, 2500), density=0.06, rng=0) * 9, format="csr")
    matrix = ppmi(sparse.csr_array(half.ceil().astype(np.int32)))
    one, two = (
        align([matrix] * 2, matrix, Embeddings(dimensions=8, sweeps=2), threads=n)[0]
        for n in (1, 2)
    )
    assert (one == two).all()


def test_rare_watch_terms_come_with_rare_decoys():
    uses = 20_000 // np.arange(1, 2001)
    chosen = choose_terms(uses, np.isin(np.arange(2000), [1500, 1600]), 300, 5, 0)
    assert chosen[[0, 1500, 1600]].all()
    assert Counter(np.flatnonzero(chosen) > 1000) == {False: 278, True: 22}
