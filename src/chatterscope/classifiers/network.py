"""The network that tells watch terms from others, always scored on rows that it never saw."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import expit
from sklearn.neural_network import MLPClassifier

from chatterscope.classifiers.features import Steps, chunks

LAYERS = (128, 256, 256)
TRAINING_ROWS = 40_000  # adjacent buckets are so alike that more rows teach nothing more

Network = list[tuple[np.ndarray, np.ndarray]]  # each layer's weights and biases


@dataclass(frozen=True)
class Variant:
    features: str = "data_201"
    clusters: bool = False
    split: str = "by_word"

    @property
    def model(self) -> str:
        return "network_with_clusters" if self.clusters else "network"


# The first is the sound one. On the mixed split a network only has to recognise the word.
GRID = [
    Variant(features, clusters, split)
    for split, features, clusters in product(
        ("by_word", "mixed"), ("data_201", "data_121"), (False, True)
    )
]


@dataclass(frozen=True)
class Trial:
    folds: np.ndarray  # by row
    scores: dict[int, np.ndarray]  # by epochs, then by row; each from the fold that held it out
    networks: list[Network]  # by fold, after the last epoch


def cross_validate(
    steps: Steps,
    watched: np.ndarray,
    variant: Variant,
    clusters: np.ndarray | None = None,
    epochs: Sequence[int] = (5,),
    folds: int = 5,
    seed: int = 0,
    threads: int = 1,
) -> Trial:
    labels = np.resize(watched, len(steps))
    folds = min(folds, int(watched.sum()))
    split = watched if variant.split == "by_word" else labels
    fold = np.resize(_deal(split, folds, seed), len(steps))
    scores = {count: np.zeros(len(steps), np.float32) for count in epochs}

    def features(rows: np.ndarray) -> np.ndarray:
        data = getattr(steps, variant.features)(rows)
        if not variant.clusters:
            return data
        assert clusters is not None
        return np.hstack([data, np.eye(clusters.max() + 1, dtype=np.float32)[clusters[rows]]])

    def train(held_out: int) -> Network:
        random = np.random.default_rng([seed, held_out])
        rows = _training_rows(labels, fold != held_out, random)
        data, test = features(rows), np.flatnonzero(fold == held_out)
        state = np.random.RandomState(random.integers(2**31))
        pace = {"batch_size": min(256, len(rows)), "learning_rate_init": min(12 / len(rows), 1e-3)}
        model = MLPClassifier(LAYERS, alpha=1, random_state=state, **pace)
        for epoch in range(1, max(epochs) + 1):
            model.partial_fit(data, labels[rows], classes=[False, True])
            network = list(zip(model.coefs_, model.intercepts_, strict=True))
            if epoch in scores:
                scores[epoch][test] = predict(network, features, test)
        return network

    with ThreadPoolExecutor(threads) as pool:
        return Trial(fold, scores, list(pool.map(train, range(folds))))


def predict(
    network: Network, features: Callable[[np.ndarray], np.ndarray], rows: np.ndarray
) -> np.ndarray:
    """The probability that each row is a watch term's."""

    def forward(signal: np.ndarray) -> np.ndarray:
        for weights, biases in network[:-1]:
            signal = np.maximum(signal @ weights + biases, 0)
        return expit(signal @ network[-1][0] + network[-1][1])[:, 0]

    return np.concatenate([np.zeros(0), *(forward(features(part)) for part in chunks(rows))])


def _deal(labels: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Random folds with equal shares of the positives."""
    order = np.random.default_rng(seed).permutation(len(labels))
    order = order[np.argsort(~labels[order], kind="stable")]
    fold = np.empty(len(labels), np.int8)
    fold[order] = np.arange(len(labels)) % folds
    return fold


def _training_rows(
    labels: np.ndarray, allowed: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    positives = random.permutation(np.flatnonzero(labels & allowed))[: TRAINING_ROWS // 8]
    negatives = random.permutation(np.flatnonzero(~labels & allowed))
    negatives = negatives[: TRAINING_ROWS - len(positives)]
    # Repeat a short list's rows, or five epochs would barely show them.
    return np.concatenate(
        [np.resize(positives, max(len(positives), len(negatives) // 20)), negatives]
    )
