"""The themes' LDA, against scikit-learn's."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation

from chatterscope.relevance.lda import fit_topics


def test_topics_are_those_of_scikit_learn():
    random = np.random.default_rng(0)
    topics = random.dirichlet(np.full(40, 0.1), 4)
    counts = sparse.csr_array([random.multinomial(8, topics[post % 4]) for post in range(200)])
    oracle = LatentDirichletAllocation(4, max_doc_update_iter=20, mean_change_tol=0, random_state=1)
    mixtures, weights = fit_topics(counts, 4, 1)
    assert mixtures == pytest.approx(oracle.fit_transform(counts), abs=1e-4)
    assert weights == pytest.approx(oracle.components_, rel=1e-3)
