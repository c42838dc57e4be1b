"""Run every filter, judge each out of sample, and choose one."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from chatterscope.errors import UserError
from chatterscope.relevance.features import Features
from chatterscope.relevance.learners import LEARNERS, Predictor, TrainingSet
from chatterscope.relevance.metrics import confusion, relevance_mcc

FOLDS = 5
MIN_OWN_LABELS = 20  # to judge filters by
OWN, NO_LABEL = 0, -1
_UNLABELLED_SAMPLE = 20_000


@dataclass(frozen=True)
class Texts:
    """The corpus's candidates first (event `OWN`), then the texts of other events."""

    features: Features
    event: np.ndarray
    label: np.ndarray  # a class, or `NO_LABEL`
    relevant: np.ndarray  # by class


@dataclass(frozen=True)
class Comparison:
    predictions: dict[str, np.ndarray]  # for every text; out of sample for those in `judged`
    judged: np.ndarray
    scheme: str
    doubt: np.ndarray | None  # by candidate: 0 for a sure guess, 1 for a toss-up
    learnt: dict[str, Predictor]  # from all the labels


def compare_filters(texts: Texts, fixed: Mapping[str, np.ndarray], seed: int = 0) -> Comparison:
    """`fixed` holds the predictions of the filters that do not learn."""
    random = np.random.default_rng(seed)
    keys = texts.features.posts.text_keys()
    labelled, candidates = texts.label != NO_LABEL, np.flatnonzero(texts.event == OWN)
    predictions = dict(fixed)
    folds, scheme = _folds(texts, keys, random)
    judged = np.flatnonzero(folds >= 0)
    if len(np.unique(texts.label[labelled])) < 2:
        return Comparison(predictions, judged, scheme, None, {})

    def training_set(training: np.ndarray, event: int) -> TrainingSet:
        rows = _distinct_texts(np.flatnonzero(training), keys)
        pool = _distinct_texts(
            np.flatnonzero((texts.event == event) & ~np.isin(keys, keys[rows])), keys
        )
        pool = np.sort(random.permutation(pool)[:_UNLABELLED_SAMPLE])
        own = texts.event[rows] == event
        return TrainingSet(texts.features, len(texts.relevant), rows, texts.label[rows], own, pool)

    whole = training_set(labelled, OWN)
    learnt = {name: learn(whole) for name, learn in LEARNERS.items()}
    for name, predict in learnt.items():
        chances = predict(texts.features, candidates)
        predictions[name] = np.full(len(keys), NO_LABEL)
        predictions[name][candidates] = chances.argmax(1)
        if name == "adaptive":
            doubt = 1 - np.abs(2 * chances[:, texts.relevant].sum(1) - 1)
    # A candidate's own label must not be its prediction, even when other events are the judge.
    unjudged = labelled & (texts.event == OWN) & (folds < 0)
    for held_out in [*(folds == fold for fold in np.unique(folds[judged])), unjudged]:
        training = labelled & ~np.isin(keys, keys[held_out])
        if held_out.any() and training.any():
            rows = np.flatnonzero(held_out)
            part = training_set(training, texts.event[rows[0]])
            for name, learn in LEARNERS.items():
                predictions[name][rows] = learn(part)(texts.features, rows).argmax(1)
    return Comparison(predictions, judged, scheme, doubt, learnt)


def choose(comparison: Comparison, texts: Texts, wanted: str | None = None) -> str:
    """The best MCC, but `adaptive` unless another beats it by more than the sampling error."""
    if wanted is not None:
        if wanted not in comparison.predictions:
            raise UserError(f"filter: {wanted} is not among {', '.join(comparison.predictions)}.")
        return wanted
    usual = "adaptive" if "adaptive" in comparison.predictions else "keyword"
    truth = texts.label[comparison.judged]
    if not len(truth):
        return usual
    scores = {
        name: relevance_mcc(
            confusion(truth, guess[comparison.judged], len(texts.relevant)), texts.relevant
        )
        for name, guess in comparison.predictions.items()
    }
    usual = usual if scores[usual] > 0 else "keyword"  # no better than chance
    best = max(scores, key=scores.__getitem__)
    error = 2 * np.sqrt((1 - scores[best] ** 2) / len(truth))
    return best if scores[best] - scores[usual] > error else usual


def most_worth_labelling(
    comparison: Comparison, texts: Texts, count: int, seed: int = 0
) -> np.ndarray:
    """Distinct, unlabelled candidates: the most doubtful, and some at random for blind spots."""
    keys, own = texts.features.posts.text_keys(), texts.event == OWN
    done = own & (texts.label != NO_LABEL)
    rows = _distinct_texts(np.flatnonzero(own & ~np.isin(keys, keys[done])), keys)
    rows = np.random.default_rng([seed, done.sum()]).permutation(rows)
    if comparison.doubt is None:
        return rows[:count]
    at_random, rest = rows[: count // 4], rows[count // 4 :]
    doubtful = rest[np.argsort(-comparison.doubt[rest], kind="stable")]
    return np.concatenate([doubtful[: count - len(at_random)], at_random])


def _folds(texts: Texts, keys: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, str]:
    """Each text's fold, or -1, and in words how they were made. Equal texts share a fold."""
    labelled = texts.label != NO_LABEL
    own, others = labelled & (texts.event == OWN), labelled & (texts.event != OWN)
    if own.sum() >= MIN_OWN_LABELS or not others.any():
        judges, scheme = own, f"{FOLDS}-fold cross-validation on this corpus's labels"
    elif len(np.unique(texts.event[others])) > 1:
        return np.where(others, texts.event, -1), "leaving out one whole training event at a time"
    else:
        judges, scheme = others, f"{FOLDS}-fold cross-validation within the one training event"
    _, first, group = np.unique(keys[judges], return_index=True, return_inverse=True)
    order = np.lexsort([random.random(len(first)), texts.label[judges][first]])
    folds = np.full(len(keys), -1)
    folds[judges] = (np.argsort(order) % FOLDS)[group]
    return folds, scheme


def _distinct_texts(rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
    return np.sort(rows[np.unique(keys[rows], return_index=True)[1]])
