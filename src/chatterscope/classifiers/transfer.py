"""Score another corpus, such as a control region, with the models trained on this one."""

import numpy as np
import pandas as pd
from scipy.linalg import lstsq, svd

from chatterscope.classifiers.clusters import Clustering
from chatterscope.classifiers.features import Steps
from chatterscope.classifiers.network import Trial, predict
from chatterscope.classifiers.scores import fold_thresholds
from chatterscope.embeddings.vectors import Vectors, unit
from chatterscope.errors import UserError
from chatterscope.posts.coded import positions

ANCHOR_TERMS = 5000


def check_scorable(other: Vectors, home: Vectors, name: str) -> None:
    shared, needed = (positions(other.terms, home.terms) >= 0).sum(), home.values.shape[2]
    if shared < needed or len(other.buckets) < 2:
        raise UserError(
            f"classifiers.score: {name} has {len(other.buckets)} bucket(s) and shares {shared} "
            f"terms with this corpus, but needs 2 and {needed}. Build it with a shorter `bucket` "
            "or more posts, or take it out of the list."
        )


def rotate_onto(other: Vectors, home: Vectors) -> np.ndarray:
    """`other`'s vectors in `home`'s space, by Procrustes on the frequent terms that they share."""
    at_home = positions(other.terms, home.terms)
    shared = np.flatnonzero(at_home >= 0)
    uses = np.minimum(other.uses.sum(0)[shared], home.uses.sum(0)[at_home[shared]])
    shared = shared[np.argsort(-uses, kind="stable")[:ANCHOR_TERMS]]
    source, target = other.values.mean(0)[shared], home.values.mean(0)[at_home[shared]]
    left, _, right = svd(unit(source).T @ unit(target), full_matrices=False)
    return other.values @ (left @ right * np.linalg.norm(target) / np.linalg.norm(source))


def score_corpus(
    other: Vectors,
    home: Vectors,
    home_small: np.ndarray,
    clustering: Clustering,
    trial: Trial,
    watched: np.ndarray,
) -> pd.DataFrame:
    """Each term in use in each of `other`'s buckets after the first: score, verdict and cluster."""
    labels = np.resize(watched, len(trial.folds))
    thresholds = fold_thresholds(labels, trial.scores[max(trial.scores)], trial.folds)
    large = rotate_onto(other, home)
    to_small = lstsq(home.values.mean(0), home_small.mean(0))[0]
    steps = Steps(large, large @ to_small)
    # A term goes to the network that never trained on it, which cannot just remember it.
    at_home = positions(other.terms, home.terms)
    fold = np.resize(np.where(at_home >= 0, trial.folds[at_home], 0), len(steps))
    scores = np.zeros(len(steps))
    for number, network in enumerate(trial.networks):
        rows = np.flatnonzero(fold == number)
        scores[rows] = predict(network, steps.data_201, rows)
    table = pd.DataFrame(
        {
            "bucket": np.repeat(other.buckets[1:], steps.terms),
            "term": other.terms * (len(other.buckets) - 1),
            "uses": other.uses[1:].ravel(),
            "score": scores,
            "flagged": scores >= thresholds[fold],
            "cluster": clustering.assign(steps)[0],
        }
    )
    return table[table["uses"] > 0]


def by_bucket(scored: pd.DataFrame) -> pd.DataFrame:
    """For each bucket: its terms, how many were flagged, and their share in each cluster."""
    totals = scored.groupby("bucket").agg(terms=("term", "size"), flagged=("flagged", "sum"))
    shares = pd.crosstab(scored["bucket"], scored["cluster"], normalize="index")
    return totals.join(shares.add_prefix("cluster_")).reset_index()
