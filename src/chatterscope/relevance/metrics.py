"""Confusion matrices, and the paper's metrics by their standard formulas."""

from typing import Any

import numpy as np

from chatterscope.stats import mcc

OVERALL_METRICS = ("posts", "accuracy", "accuracy_classified", "unclassified", "mcc")
CLASS_METRICS = ("sensitivity", "specificity", "precision", "f1", "f2", "g_mean")


def confusion(truth: np.ndarray, predicted: np.ndarray, classes: int) -> np.ndarray:
    """Rows are predictions, with a last row for unclassified posts (-1); columns are the truth."""
    cells = (predicted % (classes + 1)) * classes + truth
    return np.bincount(cells, minlength=(classes + 1) * classes).reshape(-1, classes)


def class_metrics(matrix: np.ndarray) -> dict[str, np.ndarray]:
    """Each class against the rest, among the classified posts."""
    matrix = matrix[:-1]
    hits, said, true = np.diag(matrix), matrix.sum(1), matrix.sum(0)
    others = matrix.sum() - true
    sensitivity, specificity = _ratio(hits, true), _ratio(others - (said - hits), others)
    f1, f2 = (_ratio((1 + beta**2) * hits, beta**2 * true + said) for beta in (1, 2))
    values = (
        sensitivity,
        specificity,
        _ratio(hits, said),
        f1,
        f2,
        np.sqrt(sensitivity * specificity),
    )
    return dict(zip(CLASS_METRICS, values, strict=True))


def overall_metrics(matrix: np.ndarray, relevant: np.ndarray) -> dict[str, Any]:
    """`accuracy` counts an unclassified post as wrong; `accuracy_classified` skips it."""
    total, hits = matrix.sum(), np.trace(matrix)
    shares = _ratio(
        np.array([hits, hits, matrix[-1].sum()]), np.array([total, matrix[:-1].sum(), total])
    )
    return dict(
        zip(OVERALL_METRICS, (total, *shares, relevance_mcc(matrix, relevant)), strict=True)
    )


def relevance_mcc(matrix: np.ndarray, relevant: np.ndarray) -> float:
    """Matthews' correlation for relevant against the rest, which imbalance cannot flatter."""
    said = np.append(relevant, False)
    counts = (
        matrix[rows][:, columns].sum()
        for rows in (said, ~said)
        for columns in (relevant, ~relevant)
    )
    return float(mcc(*counts))


def _ratio(part: Any, whole: Any) -> np.ndarray:
    return np.divide(part, whole, out=np.zeros(np.shape(part)), where=whole > 0)
