"""k-means over how terms move, with each cluster's share of the watch terms."""

import warnings
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.cluster.vq import vq
from scipy.spatial import KDTree

from chatterscope.classifiers.features import Steps, chunks
from chatterscope.embeddings.vectors import Vectors, unit
from chatterscope.tables.arrays import read_arrays, write_arrays

LAYOUT_SAMPLE = 3000
KMEANS_SAMPLE = 50_000
PICTURED_TERMS = 3000
_FILE = "clustering.arrow"


@dataclass(frozen=True)
class Clustering:
    """UMAP lays out a sample of the small vectors, and any other sits among its nearest three."""

    anchors: np.ndarray  # (sample, 10), at length 1
    layout: np.ndarray  # (sample, 2)
    centres: np.ndarray  # (clusters, dimensions + 4)

    @classmethod
    def fit(cls, steps: Steps, clusters: int, seed: int) -> "Clustering":
        from sklearn.cluster import KMeans

        assert steps.small is not None
        random = np.random.default_rng(seed)
        every = steps.small.reshape(-1, steps.small.shape[-1])
        anchors = unit(every[random.permutation(len(every))[:LAYOUT_SAMPLE]])
        unfitted = cls(anchors, _umap(anchors, seed), np.zeros(0))
        rows = random.permutation(len(steps))[:KMEANS_SAMPLE]
        ends = [unfitted.place(vectors) for vectors in steps.ends(steps.small, rows)]
        kmeans = KMeans(min(clusters, len(rows)), n_init=2, random_state=seed)
        kmeans.fit(np.hstack([steps.change(rows), *ends]))
        return cls(anchors, unfitted.layout, kmeans.cluster_centers_)

    def place(self, small: np.ndarray) -> np.ndarray:
        """2-d positions for small vectors of any leading shape."""
        # An inexact search is far quicker, and its neighbours are only about 2% farther.
        tree = KDTree(self.anchors, leafsize=32, balanced_tree=False)
        distances, nearest = tree.query(unit(small), k=3, eps=2)
        weights = 1 / (distances + 1e-6) ** 2
        weights /= weights.sum(-1, keepdims=True)
        return np.einsum("...k,...kd->...d", weights, self.layout[nearest]).astype(np.float32)

    def assign(self, steps: Steps) -> tuple[np.ndarray, np.ndarray]:
        """Each row's cluster, and every term's position in every bucket."""
        assert steps.small is not None
        positions = self.place(steps.small)
        features = (
            np.hstack([steps.change(rows), *steps.ends(positions, rows)])
            for rows in chunks(np.arange(len(steps)))
        )
        labels = [vq(part, self.centres, check_finite=False)[0] for part in features]
        return np.concatenate(labels).astype(np.int16), positions


def _umap(points: np.ndarray, seed: int) -> np.ndarray:
    from umap import UMAP

    # UMAP's own search for neighbours, and its older optimiser, are compiled anew on every run.
    count = min(15, len(points) - 1)
    distances, nearest = KDTree(points).query(points, count)
    umap = UMAP(
        n_neighbors=count,
        precomputed_knn=(nearest.astype(np.int32), distances.astype(np.float32)),
        n_epochs=200,
        init="pca",
        random_state=seed,
        n_jobs=1,
        compatibility_layout=False,
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "precomputed_knn")  # `place` stands in for `transform`
        return umap.fit_transform(points)


def incidence(clusters: np.ndarray, watched: np.ndarray) -> pd.DataFrame:
    """Each cluster's share of all rows and of the watch terms' rows, and the ratio of the two."""
    rows = np.bincount(clusters)
    watch_rows = np.bincount(clusters, np.resize(watched, len(clusters)), len(rows))
    share, watch_share = rows / rows.sum(), watch_rows / max(watch_rows.sum(), 1)
    return pd.DataFrame(
        {
            "cluster": np.arange(len(rows)),
            "rows": rows,
            "share": share,
            "watch_share": watch_share,
            "ratio": watch_share / share.clip(1e-12),
        }
    )


def layout(vectors: Vectors, positions: np.ndarray, watched: np.ndarray) -> pd.DataFrame:
    """Where the commonest terms and the watch terms lie in the first and the last bucket."""
    commonest = np.argsort(-vectors.uses.sum(0), kind="stable")
    shown = np.union1d(
        commonest[vectors.shared[:, commonest].any(0)][:PICTURED_TERMS], np.flatnonzero(watched)
    )
    terms = {"term": [vectors.terms[index] for index in shown], "watched": watched[shown]}
    return pd.concat(
        pd.DataFrame({"bucket": vectors.buckets[end], **terms, "x": x, "y": y})
        for end in (0, -1)
        for x, y in [positions[end, shown].round(3).T]
    )


def save_clustering(folder: Path, model: Clustering, clusters: np.ndarray) -> None:
    write_arrays(folder / _FILE, **vars(model), clusters=clusters)


def load_clustering(folder: Path) -> tuple[Clustering, np.ndarray]:
    arrays = read_arrays(folder / _FILE)
    clusters = arrays.pop("clusters")
    return Clustering(**arrays), clusters
