"""Filter one topic: from its candidates and labels to predictions, metrics and posts to label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import regex

from chatterscope.errors import UserError
from chatterscope.posts.coded import Coded, positions
from chatterscope.posts.stopwords import is_stop_word
from chatterscope.posts.text import fold, tokenise, unescape
from chatterscope.relevance import lexicons, metrics
from chatterscope.relevance.contest import (
    NO_LABEL,
    OWN,
    Contest,
    Texts,
    choose,
    hold_contest,
    most_worth_labelling,
)
from chatterscope.relevance.features import Features
from chatterscope.relevance.keywords import patterns, tidied
from chatterscope.relevance.labels import match_labels, normal_label

MAX_CLASSES = 20
_OTHER = "not relevant"


@dataclass(frozen=True)
class Filtered:
    predictions: pd.DataFrame
    tables: dict[str, pd.DataFrame]  # metrics, class_metrics, confusion
    to_label: pd.DataFrame
    summary: dict[str, Any]


def filter_topic(
    posts: pd.DataFrame,
    tokens: pa.ChunkedArray,
    labels: pd.DataFrame,
    training: Sequence[pd.DataFrame],
    word_lists: Mapping[str, lexicons.Lexicon],
    settings: Mapping[str, Any],
) -> Filtered:
    """`posts` and `tokens` come from `find_candidates`."""
    given, unmatched = match_labels(labels, posts)
    if len(labels) and given.empty:
        raise UserError(
            f"None of the {len(labels):,} labels fits a post of this topic's period, as on "
            f"{labels['source'].iloc[0]} (id {labels['id'].iloc[0]}). Are they for other dumps?"
        )
    posts = posts.assign(given=given)
    candidates = posts[posts["candidate"]]
    every = pd.concat([candidates["given"], *(event["label"] for event in training)]).astype(object)
    missed = posts["given"][~posts["candidate"] & ~posts["news"]].dropna()
    wanted = [normal_label(label) for label in settings["relevant"]]
    classes, relevant = _classes(pd.concat([every, missed]).dropna(), wanted)

    sizes = [len(candidates), *map(len, training)]
    foreign = [
        tokenise(unescape(pa.array(e["text"].tolist(), pa.string())), segment=settings["segment"])
        for e in training
    ]
    coded, is_stop = _prepare(pa.chunked_array([*tokens.chunks, *foreign], tokens.type), settings)
    event = np.repeat(np.arange(len(sizes)) + OWN, sizes)
    texts = Texts(Features(coded, is_stop), event, classes.get_indexer(every), relevant)
    fixed = {"keyword": np.zeros(len(coded), int)} | _lexicon_filters(
        word_lists, coded, classes, relevant
    )
    contest = hold_contest(texts, fixed, settings["seed"])
    chosen = choose(contest, texts, settings["filter"])

    names = np.array([*classes, None], object)
    guesses = {name: names[guess[: len(candidates)]] for name, guess in contest.predictions.items()}
    columns = {
        "id": candidates["id"],
        "label": guesses[chosen],
        **guesses,
        "given": candidates["given"],
    }
    predictions = pd.DataFrame(columns, dtype="str").assign(row=candidates.index)
    asked = most_worth_labelling(contest, texts, settings["to_label"], settings["seed"])
    summary = {
        "chosen": chosen,
        "filters": list(guesses),
        "judged_by": contest.scheme if len(contest.judged) else None,
        "classes": classes.tolist(),
        "relevant_labels": classes[relevant].tolist(),
        "candidates": len(candidates),
        "relevant": int(
            predictions["given"].fillna(predictions["label"]).isin(classes[relevant]).sum()
        ),
        "news_removed": int(posts["news"].sum()),
        "labels": len(given),
        "labels_without_a_post": unmatched,
    }
    tables = _tables(contest, texts, classes, classes.get_indexer(missed), chosen)
    return Filtered(predictions, tables, candidates.iloc[asked], summary)


def _prepare(tokens: pa.ChunkedArray, settings: Mapping[str, Any]) -> tuple[Coded, np.ndarray]:
    """Tidied posts, and which of their terms are stop words."""
    plain = Coded.of(tokens)
    stop = is_stop_word(plain.terms, plain.counts(), settings["stop_words"], keep_negations=True)
    coded = tidied(plain, patterns(settings["place_names"], settings["segment"]))
    return coded, positions(coded.terms, [*map(fold, plain.terms.filter(stop).to_pylist())]) >= 0


def _classes(labels: pd.Series, wanted: list[str]) -> tuple[pd.Index, np.ndarray]:
    """The classes, the relevant ones first and then by frequency, and which are relevant."""
    found = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    others = [label for label in found if label not in wanted]
    if len(found) > MAX_CLASSES:
        raise UserError(f"There are {len(found):,} different labels; the limit is {MAX_CLASSES}.")
    if len(found) > 1 and len(others) == len(found):
        raise UserError(
            f"None of the labels ({', '.join(found)}) is among the topic's `relevant` "
            f"({', '.join(wanted)}). List there the ones that count as relevant."
        )
    for label, meant in product(others, wanted):
        if _is_slip(label, meant) and 5 * (labels == label).sum() <= (labels == meant).sum():
            raise UserError(
                f"The label “{label}” looks like a slip for “{meant}”, and would count as not "
                "relevant. Correct it, add it to the topic's `relevant`, or give it another name."
            )
    relevant = [label for label in wanted if label in found] or wanted[:1]
    classes = pd.Index([*dict.fromkeys(relevant), *(others or [_OTHER])], dtype=object)
    return classes, classes.isin(wanted)


def _is_slip(label: str, meant: str) -> bool:
    one_edit = regex.fullmatch(f"(?:{regex.escape(meant)}){{e<=1}}", label)
    return bool(regex.search(r"\pL{5}$", meant) and (one_edit or sorted(label) == sorted(meant)))


def _lexicon_filters(
    word_lists: Mapping[str, lexicons.Lexicon],
    posts: Coded,
    classes: pd.Index,
    relevant: np.ndarray,
) -> dict[str, np.ndarray]:
    """Negative is relevant, positive is not, and neutral is a partial class if there is one."""
    partial = classes.str.contains("part")
    irrelevant = np.argmax(~relevant & ~partial) or np.argmax(~relevant)
    meaning = np.array([0, partial.argmax() or irrelevant, irrelevant, NO_LABEL])
    return {
        f"{name}_{rule}": meaning[polarity]
        for name, lexicon in word_lists.items()
        for rule, polarity in lexicons.polarities(lexicon, posts).items()
    }


def _tables(
    contest: Contest, texts: Texts, classes: pd.Index, missed: np.ndarray, chosen: str
) -> dict[str, pd.DataFrame]:
    """Labelled posts that the keywords `missed` count too: every filter leaves them out."""
    if (texts.event[contest.judged] != OWN).any():
        missed = missed[:0]
    truth = np.concatenate([texts.label[contest.judged], missed])
    left_out = np.full(len(missed), np.argmax(~texts.relevant))
    guesses = {
        n: np.concatenate([g[contest.judged], left_out]) for n, g in contest.predictions.items()
    }
    guesses["majority"] = np.full(len(truth), np.bincount(truth, minlength=1).argmax())
    overall, by_class, cells = [], [], []
    for name, guess in guesses.items() if len(truth) else ():
        matrix = metrics.confusion(truth, guess, len(classes))
        overall.append(
            [name, name == chosen, *metrics.overall_metrics(matrix, texts.relevant).values()]
        )
        by_class += [
            [name, *row]
            for row in zip(classes, *metrics.class_metrics(matrix).values(), strict=True)
        ]
        for predicted, counts in zip([*classes, "unclassified"], matrix, strict=True):
            cells += [[name, predicted, *cell] for cell in zip(classes, counts, strict=True)]
    return {
        "metrics": pd.DataFrame(overall, columns=["filter", "chosen", *metrics.OVERALL_METRICS]),
        "class_metrics": pd.DataFrame(
            by_class, columns=["filter", "class", *metrics.CLASS_METRICS]
        ),
        "confusion": pd.DataFrame(cells, columns=["filter", "predicted", "truth", "posts"]),
    }
