"""The paper's three sentiment rules, which take a negative post for a relevant one."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from chatterscope.errors import UserError
from chatterscope.posts.coded import Coded
from chatterscope.posts.text import fold
from chatterscope.posts.words import Words
from chatterscope.tables.lists import read_text
from chatterscope.tables.numbers import parse_numbers
from chatterscope.tables.reader import read_table

POLARITIES = ["negative", "neutral", "positive"]
UNCLASSIFIED = -1
_SENTITURKNET = {
    "term": ["synonyms"],
    "negative": ["neg value"],
    "neutral": ["obj value"],
    "positive": ["pos value"],
}
_SIGNED = {"term": ["term", "word", "token"], "score": ["score", "value", "valence", "polarity"]}
# AFINN and VADER: no header, a term, a tab and its score. VADER adds columns.
_SIGNED_LINE = re.compile(r'"?([^\t]+?)"? *[\t,;] *"?([-+]?\d+(?:[.,]\d+)?)"? *(?:[\t,;].*)?')


@dataclass(frozen=True)
class Lexicon:
    entries: list[tuple[str, ...]]  # folded words
    scores: np.ndarray  # (entries, 3), by polarity
    signed: np.ndarray  # by entry


def read_lexicon(path: str | Path) -> Lexicon:
    table = _read(Path(path))
    # An emoticon such as `:-D` is no word, though a letter of it would pass for one.
    table = table[table["term"].str.match(r"[^\s:;=()<>*|/\\\[\]{}^]+(?: \S+)*$")].dropna()
    tokens = Words.of(table["term"].tolist()).token_lists().to_pylist()
    table["term"] = [tuple(map(fold, words)) for words in tokens]
    means = table[table["term"].map(len) > 0].groupby("term").mean()  # over a word's senses
    return Lexicon(list(means.index), means[POLARITIES].to_numpy(), means["score"].to_numpy())


def polarities(lexicon: Lexicon, posts: Coded) -> dict[str, np.ndarray]:
    """For each rule, each folded post's place in `POLARITIES`, or `UNCLASSIFIED`."""
    found = _occurrences(lexicon, posts)
    votes = np.eye(3)[_winner(lexicon.scores)]
    rules = {
        "score": _winner(found @ lexicon.scores),
        "count": _winner(found @ votes),
        "sign": np.sign((found @ lexicon.signed).round(9)).astype(int) + 1,
    }
    matched = np.diff(found.indptr) > 0
    return {name: np.where(matched, verdict, UNCLASSIFIED) for name, verdict in rules.items()}


def _winner(totals: np.ndarray) -> np.ndarray:
    """The largest column; a tie is neutral."""
    best = np.isclose(totals, totals.max(1, keepdims=True))
    return np.where(best.sum(1) > 1, 1, best.argmax(1))


def _occurrences(lexicon: Lexicon, posts: Coded) -> sparse.csr_array:
    """Shape (posts, entries)."""
    places, entries = [], []
    lengths = np.array([len(entry) for entry in lexicon.entries])
    for length in np.unique(lengths):
        members = np.flatnonzero(lengths == length)
        words = [word for member in members for word in lexicon.entries[member]]
        numbers = posts.numbers(words).reshape(-1, length)
        starts = posts.starts_of(list(numbers.T))  # any first word, then any second...
        seen = pd.MultiIndex.from_arrays([posts.tokens[starts + step] for step in range(length)])
        known = (numbers >= 0).all(1)
        entry = pd.MultiIndex.from_arrays(list(numbers[known].T)).get_indexer(seen)
        places.append(starts[entry >= 0])
        entries.append(members[known][entry[entry >= 0]])
    post, entry = posts.post_at(np.concatenate(places)), np.concatenate(entries)
    return sparse.csr_array((np.ones(len(post)), (post, entry)), shape=(len(posts), len(lengths)))


def _read(path: Path) -> pd.DataFrame:
    for columns in (_SENTITURKNET, _SIGNED):
        try:
            cells = read_table(path, columns)
        except UserError:
            continue
        numbers = {n: parse_numbers(cells[n].combine_chunks()) for n in columns if n != "term"}
        table = pd.DataFrame({"term": cells["term"].fill_null("").to_pylist(), **numbers})
        if columns is _SIGNED:
            return _with_polarities(table)
        table = table.assign(
            term=table["term"].str.split(","), score=table["positive"] - table["negative"]
        )
        table = table.explode("term")
        return table.assign(term=table["term"].str.strip())
    lines = [line.strip() for line in read_text(path).splitlines() if line.strip()]
    matches = [match for match in map(_SIGNED_LINE.fullmatch, lines) if match]
    if len(matches) <= len(lines) / 2:
        raise UserError(f"{path} is not SentiTurkNet, nor lines of a term, a tab and a score.")
    rows = [(match[1], float(match[2].replace(",", "."))) for match in matches]
    return _with_polarities(pd.DataFrame(rows, columns=["term", "score"]))


def _with_polarities(table: pd.DataFrame) -> pd.DataFrame:
    score = table["score"]
    return table.assign(
        negative=(-score).clip(lower=0), neutral=(score == 0) * 1.0, positive=score.clip(lower=0)
    )
