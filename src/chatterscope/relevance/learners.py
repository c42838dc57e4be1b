"""The filters that learn from labels. Each gives a function from texts to class probabilities."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from chatterscope.relevance.features import Features

Predictor = Callable[[Features, np.ndarray], np.ndarray]
Encoder = Callable[[Features, np.ndarray], sparse.csr_array]

_CHUNK_ROWS = 50_000
_NETWORK_WORDS = 3000
_ENOUGH_OWN_LABELS = 2000
_SELF_TRAINING_ROUNDS = 2


@dataclass(frozen=True)
class TrainingSet:
    features: Features
    classes: int
    rows: np.ndarray  # the labelled texts
    labels: np.ndarray
    own: np.ndarray  # which of them come from the corpus that will be filtered
    unlabelled: np.ndarray  # a sample of that corpus's texts

    def weights(self) -> np.ndarray:
        """Classes weigh alike, and the corpus's own labels at least as much as all the others."""
        own = int(self.own.sum())
        weights = np.where(
            self.own, 1, min(1, max(own, 500) / max(len(self.own) - own, 1)) if own else 1
        )
        totals = np.bincount(self.labels, weights)
        return weights * (totals[totals > 0].mean() / totals[self.labels])


def naive_bayes(training: TrainingSet) -> Predictor:
    return _fitted(MultinomialNB(alpha=0.5), Features.words, training)


def neural_network(training: TrainingSet) -> Predictor:
    model = MLPClassifier((8,), solver="lbfgs", alpha=1, max_iter=40, random_state=0)
    return _fitted(model, Features.words, training, most_columns=_NETWORK_WORDS)


def svm(training: TrainingSet) -> Predictor:
    return _fitted(LinearSVC(C=0.5, random_state=0), Features.weighted, training)


def adaptive(training: TrainingSet) -> Predictor:
    """A linear model on rich features that, while labels are few, also teaches itself.

    Naive Bayes carries over from other events best, but knows nothing of this event's words. Its
    surest guesses on this corpus become labels, and those words are learnt from them.
    """

    def linear(data: TrainingSet) -> Predictor:
        return _fitted(LinearSVC(C=0.15, tol=1e-2, random_state=0), Features.rich, data)

    own = training.own
    mine = replace(training, rows=training.rows[own], labels=training.labels[own], own=own[own])
    if own.all() or not len(training.unlabelled) or own.sum() >= _ENOUGH_OWN_LABELS:
        return linear(training)
    predict = naive_bayes(training)
    for _ in range(_SELF_TRAINING_ROUNDS):
        chances = predict(training.features, training.unlabelled)
        guess, sureness = chances.argmax(1), chances.max(1)
        sure = np.zeros(len(guess), bool)
        for label in np.unique(guess):
            sure |= (guess == label) & (sureness >= np.quantile(sureness[guess == label], 0.3))
        if len(np.unique(guess)) < len(np.unique(training.labels)) or len(guess) < 200:
            return linear(training) if own.any() else predict
        rows = np.concatenate([mine.rows, training.unlabelled[sure]])
        labels = np.concatenate([mine.labels, guess[sure]])
        predict = linear(
            replace(training, rows=rows, labels=labels, own=np.arange(len(rows)) < own.sum())
        )
    return predict


LEARNERS: dict[str, Callable[[TrainingSet], Predictor]] = {
    "naive_bayes": naive_bayes,
    "neural_network": neural_network,
    "svm": svm,
    "adaptive": adaptive,
}


def _fitted(
    model: Any, encode: Encoder, training: TrainingSet, most_columns: int | None = None
) -> Predictor:
    data, seen = encode(training.features, training.rows), np.unique(training.labels)
    uses = np.bincount(data.indices, minlength=data.shape[1])
    columns = np.flatnonzero(uses)
    columns = np.sort(columns[np.argsort(-uses[columns], kind="stable")[:most_columns]])
    if len(seen) < 2 or not len(columns):
        shares = np.bincount(training.labels, minlength=training.classes) / len(training.labels)
        return lambda _, rows: np.tile(shares, (len(rows), 1))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early is the regulariser
        model.fit(data[:, columns], training.labels, sample_weight=training.weights())

    def predict(features: Features, rows: np.ndarray) -> np.ndarray:
        chances = np.zeros((len(rows), training.classes))
        for first in range(0, len(rows), _CHUNK_ROWS):
            part = slice(first, first + _CHUNK_ROWS)
            chances[part, seen] = _chances(model, encode(features, rows[part])[:, columns])
        return chances

    return predict


def _chances(model: Any, data: sparse.csr_array) -> np.ndarray:
    if hasattr(model, "predict_proba"):
        return model.predict_proba(data)
    margins = model.decision_function(data)
    return softmax(
        np.column_stack([-margins, margins]) if margins.ndim == 1 else 2 * margins, axis=1
    )
