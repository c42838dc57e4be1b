"""Judge a classifier's out-of-fold scores, and list the terms that it discovered."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from chatterscope.classifiers.network import Trial, Variant
from chatterscope.embeddings.vectors import Vectors
from chatterscope.stats import mcc

FIXED_THRESHOLDS = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9)
_KEYS = ["model", "features", "split", "epochs", "level"]
_COUNTS = ["true_positives", "false_positives", "false_negatives", "true_negatives", "mcc"]
METRICS = [*_KEYS, "roc_auc", "average_precision", "threshold", *_COUNTS]
THRESHOLDS = [*_KEYS, "threshold", *_COUNTS]
DISCOVERED = ["term", "score", "peak_bucket", "uses"]


def judge(variant: Variant, trial: Trial, watched: np.ndarray) -> tuple[list[Any], list[Any]]:
    """Rows for `METRICS`, at thresholds from the training folds, and for `THRESHOLDS`."""
    metrics, by_threshold = [], []
    for epochs, row_scores in trial.scores.items():
        for level, labels, scores, folds in _levels(row_scores, trial.folds, watched):
            keys = variant.model, variant.features, variant.split, epochs, level
            thresholds = fold_thresholds(labels, scores, folds)
            ranking = roc_auc_score(labels, scores), average_precision_score(labels, scores)
            counts = _confusion(labels, scores >= thresholds[folds])
            metrics.append((*keys, *ranking, thresholds.mean(), *counts))
            by_threshold += [(*keys, t, *_confusion(labels, scores >= t)) for t in FIXED_THRESHOLDS]
    return metrics, by_threshold


def fold_thresholds(labels: np.ndarray, scores: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """For each fold, the threshold that gives the best MCC on all the other folds."""
    order = np.argsort(-scores, kind="stable")
    labels, scores, folds = labels[order], scores[order], folds[order]
    thresholds = []
    for fold in range(folds.max() + 1):
        truth = labels[folds != fold]
        hits, false_alarms = np.cumsum(truth), np.cumsum(~truth)
        quality = mcc(hits, false_alarms, hits[-1] - hits, false_alarms[-1] - false_alarms)
        # The middle of the plateau carries over to new words better than its noisy peak.
        plateau = np.flatnonzero(quality >= quality.max() - 0.02)
        thresholds.append(scores[folds != fold][plateau[len(plateau) // 2]])
    return np.array(thresholds)


def discovered(trial: Trial, watched: np.ndarray, vectors: Vectors) -> pd.DataFrame:
    """The confident "false positives": unlisted terms that behave like the watch terms."""
    by_step = trial.scores[max(trial.scores)].reshape(-1, len(watched))
    scores, folds = by_step.mean(0), trial.folds[: len(watched)]
    # Half the threshold, as the best one for telling listed terms leaves few others above it.
    confident = scores >= fold_thresholds(watched, scores, folds)[folds] / 2
    found = np.flatnonzero(confident & ~watched & vectors.shared.any(0))
    columns = (
        [vectors.terms[term] for term in found],
        scores[found],
        [vectors.buckets[step + 1] for step in by_step[:, found].argmax(0)],
        vectors.uses[:, found].sum(0),
    )
    table = pd.DataFrame(dict(zip(DISCOVERED, columns, strict=True)))
    return table.sort_values("score", ascending=False, kind="stable")


def _levels(
    scores: np.ndarray, folds: np.ndarray, watched: np.ndarray
) -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    yield "row", np.resize(watched, len(scores)), scores, folds
    yield "word", watched, scores.reshape(-1, len(watched)).mean(0), folds[: len(watched)]


def _confusion(labels: np.ndarray, predicted: np.ndarray) -> tuple[Any, ...]:
    tn, fp, fn, tp = np.bincount(2 * labels + predicted, minlength=4)
    return tp, fp, fn, tn, float(mcc(tp, fp, fn, tn))
