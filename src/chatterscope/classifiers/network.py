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
# Adjacent buckets are so alike that an epoch needs only a few rows of each term, drawn afresh.
EPOCH_ROWS_PER_TERM = 3
FEWEST_EPOCH_ROWS, MOST_EPOCH_ROWS = 4000, 10_000
LEAST_POSITIVE_SHARE = 0.05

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
    size = min(max(EPOCH_ROWS_PER_TERM * steps.terms, FEWEST_EPOCH_ROWS), MOST_EPOCH_ROWS)

    def features(rows: np.ndarray) -> np.ndarray:
        data = getattr(steps, variant.features)(rows)
        if not variant.clusters:
            return data
        assert clusters is not None
        return np.hstack([data, np.eye(clusters.max() + 1, dtype=np.float32)[clusters[rows]]])

    def train(held_out: int) -> Network:
        random = np.random.default_rng([seed, held_out])
        test = np.flatnonzero(fold == held_out)
        positives, negatives = (
            np.flatnonzero(side & (fold != held_out)) for side in (labels, ~labels)
        )
        state = np.random.RandomState(random.integers(2**31))
        pace = {"batch_size": 256, "learning_rate_init": min(8 / size, 1e-3)}
        model = MLPClassifier(LAYERS, alpha=1, random_state=state, **pace)
        for epoch in range(1, max(epochs) + 1):
            rows = _epoch_rows(positives, negatives, size, random)
            model.partial_fit(features(rows), labels[rows], classes=[False, True])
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
            signal = signal @ weights
            signal += biases
            np.maximum(signal, 0, out=signal)
        return expit(signal @ network[-1][0] + network[-1][1])[:, 0]

    return np.concatenate([np.zeros(0), *(forward(features(part)) for part in chunks(rows))])


def _deal(labels: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Random folds with equal shares of the positives."""
    order = np.random.default_rng(seed).permutation(len(labels))
    order = order[np.argsort(~labels[order], kind="stable")]
    fold = np.empty(len(labels), np.int8)
    fold[order] = np.arange(len(labels)) % folds
    return fold


def _epoch_rows(
    positives: np.ndarray, negatives: np.ndarray, size: int, random: np.random.Generator
) -> np.ndarray:
    """A sample in which a short list's rows repeat, or five epochs would barely show them."""
    share = max(LEAST_POSITIVE_SHARE, len(positives) / (len(positives) + len(negatives)))
    wanted = round(share * size)
    return np.concatenate(
        [
            np.resize(random.choice(pool, min(count, len(pool)), replace=False), count)
            for pool, count in ((positives, wanted), (negatives, size - wanted))
        ]
    )
