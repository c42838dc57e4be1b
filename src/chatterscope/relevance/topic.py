"""Filter one topic: from its candidates and labels to predictions, metrics and posts to label."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import regex

from chatterscope.errors import UserError
from chatterscope.posts.coded import Coded
from chatterscope.posts.store import Posts
from chatterscope.posts.text import unescape
from chatterscope.posts.words import Words
from chatterscope.relevance import lexicons, metrics
from chatterscope.relevance.candidates import Candidates, Tidier
from chatterscope.relevance.comparison import (
    NO_LABEL,
    OWN,
    Comparison,
    Texts,
    choose,
    compare_filters,
    most_worth_labelling,
)
from chatterscope.relevance.features import Features
from chatterscope.relevance.labels import match_labels, normal_label
from chatterscope.settings import Settings, Topic

MAX_CLASSES = 20
_OTHER = "not relevant"


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A topic's filters, learnt and judged on its labelled candidates and a sample of the rest."""

    sample: pd.DataFrame  # `key, id, time, text, given`
    texts: Texts
    comparison: Comparison
    classes: pd.Index
    chosen: str
    tidier: Tidier
    word_lists: Mapping[str, lexicons.Lexicon]
    missed: pd.Series  # the labels of posts that hold no keyword
    labels: int
    labels_without_a_post: int

    @classmethod
    def learn(
        cls,
        candidates: Candidates,
        labels: pd.DataFrame,
        training: Sequence[pd.DataFrame],
        word_lists: Mapping[str, lexicons.Lexicon],
        topic: Topic,
        settings: Settings,
    ) -> "Filters":
        labelled = candidates.with_ids(labels["id"].tolist())
        given, unmatched = match_labels(labels, labelled)
        if len(labels) and given.empty and labels["post"].isna().any():
            raise UserError(
                f"None of the {len(labels):,} labels fits a post of this study, as on "
                f"{labels['source'].iloc[0]} (id {labels['id'].iloc[0]}). Are they for other dumps?"
            )
        labelled = labelled.assign(given=given).dropna(subset="given").set_index("key")
        in_period = labelled[labelled["in_period"]]
        tidier = Tidier(topic.place_names, settings.stop_words)
        sample, own = candidates.sample(in_period.index.to_numpy(np.uint64), tidier)
        sample["given"] = sample["key"].map(in_period["given"])
        missed = in_period["given"][~in_period.index.isin(sample["key"]) & ~in_period["news"]]
        every = pd.concat([sample["given"], *(event["label"] for event in training)]).astype(object)
        wanted = [normal_label(label) for label in topic.relevant]
        classes, relevant = _classes(pd.Series([*every, *missed]).dropna(), wanted)

        foreign = (unescape(pa.array(event["text"].tolist(), pa.string())) for event in training)
        others = [tidier.terms(Words.of(some, segment=settings.segment)) for some in foreign]
        coded, is_stop = tidier.folded_with_stop_words(Coded.joined([*own, *others]))
        sizes = [len(sample), *map(len, training)]
        event = np.repeat(np.arange(len(sizes)) + OWN, sizes)
        texts = Texts(Features(coded, is_stop), event, classes.get_indexer(every), relevant)
        fixed = _fixed_filters(word_lists, coded, classes, relevant)
        comparison = compare_filters(texts, fixed, settings.seed)
        return cls(
            sample=sample,
            texts=texts,
            comparison=comparison,
            classes=classes,
            chosen=choose(comparison, texts, topic.filter),
            tidier=tidier,
            word_lists=word_lists,
            missed=missed,
            labels=len(in_period),
            labels_without_a_post=unmatched + len(labelled) - len(in_period),
        )

    @property
    def schema(self) -> pa.Schema:
        """Of `predictions.parquet`."""
        names = ["id", "label", *self.comparison.predictions, "given"]
        facts = {"key": pa.uint64(), "time": pa.timestamp("ms", "UTC")}
        return pa.schema(dict.fromkeys(names, pa.string()) | facts)

    def predictions(self, candidates: Candidates) -> Iterator[pa.Table]:
        names, sampled = pa.array([*self.classes, None], pa.string()), pd.Index(self.sample["key"])
        for posts in candidates:
            row = sampled.get_indexer(posts["key"])
            guesses = {name: guess[row] for name, guess in self.comparison.predictions.items()}
            if (row < 0).any():
                for name, guess in self._guesses(posts.keep(row < 0)).items():
                    guesses[name][row < 0] = guess
            guesses["given"] = np.where(row < 0, NO_LABEL, self.texts.label[row])
            columns = {name: names.take(guess % len(names)) for name, guess in guesses.items()}
            facts = {"id": posts.texts("id"), "key": posts["key"], "time": posts["time"] * 1000}
            yield pa.table(columns | facts | {"label": columns[self.chosen]}, self.schema)

    def to_label(self, count: int, seed: int) -> pd.DataFrame:
        return self.sample.iloc[most_worth_labelling(self.comparison, self.texts, count, seed)]

    def tables(self) -> dict[str, pd.DataFrame]:
        """`metrics`, `class_metrics` and `confusion`."""
        missed = self.classes.get_indexer(self.missed)
        return _tables(self.comparison, self.texts, self.classes, missed, self.chosen)

    def summary(self) -> dict[str, Any]:
        return {
            "chosen": self.chosen,
            "filters": list(self.comparison.predictions),
            "judged_by": self.comparison.scheme if len(self.comparison.judged) else None,
            "classes": self.classes.tolist(),
            "relevant_labels": self.classes[self.texts.relevant].tolist(),
            "labels": self.labels,
            "labels_without_a_post": self.labels_without_a_post,
        }

    def _guesses(self, posts: Posts) -> dict[str, np.ndarray]:
        coded = self.tidier.folded(self.tidier.terms(posts.words()))
        guesses = _fixed_filters(self.word_lists, coded, self.classes, self.texts.relevant)
        if learnt := self.comparison.learnt:
            features, rows = self.texts.features.for_posts(coded), np.arange(len(coded))
            guesses |= {name: predict(features, rows).argmax(1) for name, predict in learnt.items()}
        return guesses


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


def _fixed_filters(
    word_lists: Mapping[str, lexicons.Lexicon],
    posts: Coded,
    classes: pd.Index,
    relevant: np.ndarray,
) -> dict[str, np.ndarray]:
    """By a lexicon, negative is relevant, positive is not, and neutral is any partial class."""
    partial = classes.str.contains("part")
    irrelevant = np.argmax(~relevant & ~partial) or np.argmax(~relevant)
    meaning = np.array([0, partial.argmax() or irrelevant, irrelevant, NO_LABEL])
    return {"keyword": np.zeros(len(posts), int)} | {
        f"{name}_{rule}": meaning[polarity]
        for name, lexicon in word_lists.items()
        for rule, polarity in lexicons.polarities(lexicon, posts).items()
    }


def _tables(
    comparison: Comparison, texts: Texts, classes: pd.Index, missed: np.ndarray, chosen: str
) -> dict[str, pd.DataFrame]:
    """Labelled posts that the keywords `missed` count too: every filter leaves them out."""
    if (texts.event[comparison.judged] != OWN).any():
        missed = missed[:0]
    truth = np.concatenate([texts.label[comparison.judged], missed])
    left_out = np.full(len(missed), np.argmax(~texts.relevant))
    guesses = {
        n: np.concatenate([g[comparison.judged], left_out])
        for n, g in comparison.predictions.items()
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
