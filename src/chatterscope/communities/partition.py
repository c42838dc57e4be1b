"""Cut a weighted graph into groups. Groups are numbered from 0, the largest first."""

import random

import igraph
import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import cdist

from chatterscope.errors import UserError

_DENSE_PEOPLE = 500
_RESTARTED_PEOPLE = 20_000
_MEDOID_CANDIDATES = 200
_REGULARISER = 0.2  # of the mean degree: keeps a stray pair from taking a group to itself


def leiden(graph: sparse.csr_array, seed: int = 0) -> np.ndarray:
    upper = sparse.triu(graph, 1, "coo")
    network = igraph.Graph(graph.shape[0])
    network.add_edges(np.column_stack(upper.coords))
    igraph.set_random_number_generator(random.Random(seed))
    found = network.community_leiden("modularity", upper.data, n_iterations=2)
    return _by_size(np.array(found.membership))


def spectral(
    graph: sparse.csr_array, groups: int, finish: str = "k-means", seed: int = 0
) -> np.ndarray:
    """Ng, Jordan and Weiss: cluster the unit rows of the top eigenvectors of `D^-½ A D^-½`."""
    from sklearn.cluster import KMeans
    from sklearn.mixture import GaussianMixture
    from sklearn.preprocessing import normalize

    size = graph.shape[0]
    if groups > size:
        raise UserError(f"groups: {groups:,} groups cannot be made of {size:,} people.")
    if not graph.nnz:
        raise UserError("Nobody is linked to anybody: there are no ties, so lower `alpha`.")
    degrees = graph.sum(1)
    scale = sparse.diags_array((degrees + _REGULARISER * degrees.mean()) ** -0.5)
    normalised = scale @ graph @ scale
    if size <= max(_DENSE_PEOPLE, 3 * groups):
        vectors = linalg.eigh(normalised.toarray())[1][:, -groups:]
    else:
        start = np.random.default_rng(seed).standard_normal(size)
        vectors = eigsh(normalised, groups, which="LA", v0=start, tol=1e-3)[1]
    rows = normalize(vectors)
    if finish == "threshold":  # an eigenvector's sign is arbitrary
        return _by_size(np.abs(rows).argmax(1))
    if finish == "mixture":
        mixture = GaussianMixture(
            groups, covariance_type="diag", reg_covar=1e-2, n_init=3, random_state=seed
        )
        return _by_size(mixture.fit_predict(rows))
    labels = KMeans(
        groups, n_init=10 if size <= _RESTARTED_PEOPLE else 1, random_state=seed
    ).fit_predict(rows)
    return _by_size(_medoids(rows, labels) if finish == "k-medoids" else labels)


def _medoids(rows: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Alternate between each group's most central member and each row's nearest of those."""

    def medoid(members: np.ndarray) -> np.ndarray:
        off_centre = np.square(members - members.mean(0)).sum(1)
        candidates = members[np.argsort(off_centre)[:_MEDOID_CANDIDATES]]
        return candidates[cdist(candidates, members).sum(1).argmin()]

    for _ in range(30):
        medoids = [medoid(rows[labels == label]) for label in np.unique(labels)]
        labels, before = cdist(rows, medoids).argmin(1), labels
        if (labels == before).all():
            break
    return labels


def _by_size(labels: np.ndarray) -> np.ndarray:
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]
