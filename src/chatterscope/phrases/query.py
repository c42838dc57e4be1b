"""Ask an atlas where a phrase is said."""

from dataclasses import dataclass, field

import numpy as np

from chatterscope.phrases.atlas import Atlas
from chatterscope.phrases.model import MISC
from chatterscope.posts.text import words
from chatterscope.space.outline import wrap

COLUMNS = (
    *("cell", "west", "south", "east", "north", "posts", "accounts", "posterior", "lift"),
    *("phrase_posts", "phrase_accounts"),
)
MAX_WORDS = 50


@dataclass(frozen=True)
class Answer:
    phrase: str
    message: str
    cells: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # likeliest first
    rows: list[dict] = field(default_factory=list)  # their `COLUMNS`; none when there is no map

    def top(self, count: int) -> list[dict]:
        """The likeliest cells among those with evidence of their own."""
        return [row for row in self.rows if row["phrase_accounts"]][:count]


def where(atlas: Atlas, phrase: str, estimate_unsaid: bool = False) -> Answer:
    """`P(cell | phrase) ∝ P(phrase | cell) · P(cell)`, over the cells with enough accounts."""
    corpus, min_accounts = atlas.corpus, atlas.settings["min_accounts"]
    terms = phrase_terms(atlas, phrase)
    if not 0 < len(terms) <= MAX_WORDS:
        needed = f"1 to {MAX_WORDS} words that are not stop words, numbers or emoji"
        return Answer(phrase, f"“{phrase}” cannot be mapped: a phrase needs {needed}.")

    saying = corpus.posts.posts_with(list(terms[:, None]))
    posts, accounts = corpus.evidence(saying)
    speakers = len(np.unique(corpus.account[saying]))
    if (accounts >= min_accounts).any():
        message = f"{speakers:,} accounts said “{phrase}” in {len(saying):,} posts."
    else:
        message = (
            f"Fewer than {min_accounts} accounts said “{phrase}” in any one cell, too few to map."
            if speakers
            else f"Nobody said “{phrase}” in this area."
        )
        if not estimate_unsaid:
            return Answer(phrase, message)
        by_word = [corpus.evidence(corpus.posts.posts_with([term])) for term in terms[:, None]]
        posts, accounts = np.min(by_word, axis=0)
        if not (accounts >= min_accounts).any():
            return Answer(phrase, message)
        message += " This map is an estimate from its words, and counts the rarest of them."

    cells = np.flatnonzero(atlas.accounts >= min_accounts)
    backed = accounts[cells] >= min_accounts
    prior = atlas.models.prior[cells] / atlas.models.prior[cells].sum()
    likelihood = _likelihood(atlas, terms, cells)
    # Cells with too few speakers share out their likelihood by size alone, so that none stands
    # out for what was said in it. Silence counts for more in a busy cell.
    if not backed.all():
        silence = 1 / (atlas.models.unigrams.total(cells[~backed]) + atlas.mixing.area_words)
        mass = likelihood[~backed] @ prior[~backed]
        likelihood[~backed] = silence * mass / (silence @ prior[~backed])
    lift = likelihood / (likelihood @ prior)
    west, south, east, north = corpus.cells.bounds[cells].round(7).T
    columns = (
        np.array(corpus.cells.names)[cells],
        *(wrap(west), south, wrap(east), north, atlas.posts[cells], atlas.accounts[cells]),
        *(lift * prior, lift),
        *(np.where(backed, counts[cells], np.array(None)) for counts in (posts, accounts)),
    )
    order = np.argsort(-lift * prior, kind="stable")
    values = zip(*(column[order].tolist() for column in columns), strict=True)
    return Answer(
        phrase, message, cells[order], [dict(zip(COLUMNS, row, strict=True)) for row in values]
    )


def phrase_terms(atlas: Atlas, phrase: str) -> np.ndarray:
    """The numbers of a phrase's words that are not stop words, and -1 for an unknown one."""
    spelled = [word.lstrip("#") for word in words(phrase, atlas.settings["segment"])]
    terms = atlas.corpus.posts.numbers(spelled)
    return terms[~np.append(atlas.corpus.is_stop, False)[terms]]


def _likelihood(atlas: Atlas, terms: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """`P(phrase | cell)` up to a factor."""
    known = np.where(terms >= 0, atlas.models.word_of_term[terms], MISC)
    second = np.arange(len(known)) > 0
    logs = atlas.models.log_probabilities(known, second, cells[None], atlas.mixing).sum(0)
    return np.exp(logs - logs.max())
