"""The classifiers find a plain signal, and give one result on any number of threads."""

import numba
import numpy as np

from chatterscope.classifiers.clusters import Clustering
from chatterscope.classifiers.features import Steps
from chatterscope.classifiers.network import Variant, cross_validate

WATCHED = np.arange(200) < 20
VECTORS = np.random.default_rng(0).normal(4 * WATCHED[:, None], 1, (3, 200, 10)).astype(np.float32)
STEPS = Steps(VECTORS, VECTORS)


def test_networks():
    one, two = (
        cross_validate(STEPS, WATCHED, Variant(), folds=2, threads=threads).scores[5]
        for threads in (1, 2)
    )
    assert (one == two).all() and ((one > 0.5) == np.tile(WATCHED, 2)).mean() > 0.97


def test_clusters():
    layouts = []
    for threads in (1, numba.config.NUMBA_NUM_THREADS):
        numba.set_num_threads(threads)
        layouts.append(Clustering.fit(STEPS, 4, 0).assign(STEPS)[1])
    assert (layouts[0] == layouts[1]).all()
    watched, others = layouts[0][0, WATCHED], layouts[0][0, ~WATCHED]
    assert watched.std(0).max() < np.linalg.norm(watched.mean(0) - others.mean(0))


def test_the_smallest_study_can_be_clustered():
    steps = Steps(VECTORS[:2, :13], VECTORS[:2, :13])
    assert np.isfinite(Clustering.fit(steps, 8, 0).assign(steps)[1]).all()
