"""Choose λ and μ on some held-out accounts, and measure the models on others.

Splitting by account matters: people repeat themselves, so a random split flatters any model.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from chatterscope.phrases.corpus import AreaCorpus, most_frequent
from chatterscope.phrases.model import CellModels, Mixing, follows_a_word
from chatterscope.space.cells import kilometres

COLUMNS = ["model", "perplexity", "accuracy", "median_km", "posts", "cell_weight", "area_words"]
MIN_ACCOUNTS = 30
CELL_WEIGHTS = np.arange(1, 10) / 10
AREA_WORDS = (100, 300, 1000, 3000, 10_000, 30_000, 100_000)
_NEAR_TIE = 1.005
_PAPER_STOP_WORDS = 200
_POSTS_PER_ACCOUNT = 20
_LOOK_UPS = 5_000_000  # words × cells, which bounds the time


def evaluate(
    corpus: AreaCorpus,
    points: np.ndarray,
    mixing: Mixing,
    free: set[str],
    account_limit: int = 1,
    seed: int = 0,
) -> tuple[Mixing, list[tuple[Any, ...]]]:
    """`mixing` with its `free` fields tuned, and rows for `COLUMNS` if accounts suffice."""
    random = np.random.default_rng(seed)
    accounts = int(corpus.account.max()) + 1
    place = (random.permutation(accounts) / accounts)[corpus.account]
    wordy = np.diff(corpus.posts.offsets) > 0
    to_tune, to_test = wordy & (place < 0.1), wordy & (place >= 0.1) & (place < 0.3)
    if accounts < MIN_ACCOUNTS or not to_tune.any() or not to_test.any():
        return mixing, []
    training = corpus.subset(place >= 0.3)
    models = CellModels.fit(training, account_limit)
    mixing = _tuned(models, corpus.subset(_sample(corpus, to_tune, 20_000, random)), mixing, free)

    words_per_post = len(corpus.posts.tokens) / wordy.sum()
    affordable = int(_LOOK_UPS / words_per_post / (models.prior > 0).sum())
    chosen = _sample(corpus, to_test, max(200, affordable), random)
    test, points = corpus.subset(chosen), points[chosen]

    def row(name: str, perplexity: float, cell: np.ndarray, *settings: float) -> tuple[Any, ...]:
        error = np.median(kilometres(points, corpus.cells.centres()[cell]))
        return name, perplexity, np.mean(cell == test.cell), error, len(cell), *settings

    settings = mixing.cell_weight, mixing.area_words
    no_place = replace(mixing, cell_weight=0, area_words=1e15)
    busiest = np.full(len(points), np.bincount(training.cell).argmax())
    # Perplexity must cover the same words for every model, so only the guesses drop the 200.
    printed = Mixing(1, 1, "as-printed")
    frequent = most_frequent(
        training.posts.counts(), max(_PAPER_STOP_WORDS - corpus.is_stop.sum(), 0)
    )
    short_training, short_test = (
        replace(c, posts=c.posts.without(frequent)) for c in (training, test)
    )
    paper_guess = _top_cells(CellModels.fit(short_training, 0), short_test, printed)
    paper_perplexity = _perplexity(CellModels.fit(training, 0), test, printed)
    return mixing, [
        row(
            "chatterscope",
            _perplexity(models, test, mixing),
            _top_cells(models, test, mixing),
            *settings,
        ),
        row("prior", _perplexity(models, test, no_place), busiest, np.nan, np.nan),
        row("paper", paper_perplexity, paper_guess, np.nan, np.nan),
    ]


def _sample(
    corpus: AreaCorpus, among: np.ndarray, size: int, random: np.random.Generator
) -> np.ndarray:
    """Up to `size` posts, and only a few of each account, so that no one account sets the score."""
    posts = random.permutation(np.flatnonzero(among))
    posts = posts[np.argsort(corpus.account[posts], kind="stable")]
    account = corpus.account[posts]
    posts = posts[np.arange(len(posts)) - np.searchsorted(account, account) < _POSTS_PER_ACCOUNT]
    chosen = np.zeros(len(among), bool)
    chosen[random.permutation(posts)[:size]] = True
    return chosen


def _tuned(models: CellModels, held_out: AreaCorpus, mixing: Mixing, free: set[str]) -> Mixing:
    """μ acts only on first words and λ only on the rest, so each is chosen by itself."""
    for name, values in (("cell_weight", CELL_WEIGHTS), ("area_words", AREA_WORDS)):
        if name in free:
            options: list[Any] = [{name: float(value)} for value in values]
            trials = [replace(mixing, **option) for option in options]
            scores = np.array([_perplexity(models, held_out, trial) for trial in trials])
            # Among near ties the first, as a lighter λ guesses cells better.
            near = scores <= scores.min() * (_NEAR_TIE if name == "cell_weight" else 1)
            mixing = trials[near.argmax()]
    return mixing


def _perplexity(models: CellModels, test: AreaCorpus, mixing: Mixing) -> float:
    words, second = models.word_of_term[test.posts.tokens], follows_a_word(test.posts.offsets)
    cell = test.cell[test.posts.post_of_token(), None]
    return float(np.exp(-models.log_probabilities(words, second, cell, mixing).mean()))


def _top_cells(models: CellModels, test: AreaCorpus, mixing: Mixing) -> np.ndarray:
    words, second = models.word_of_term[test.posts.tokens], follows_a_word(test.posts.offsets)
    cells = np.flatnonzero(models.prior)
    scores = []
    for some in np.array_split(cells, 1 + len(cells) * len(words) // 1_000_000):
        logs = models.log_probabilities(words, second, some[None], mixing)
        if mixing.smoothing == "as-printed":
            logs[~second] = 0  # the paper's product starts at the second word
        sums = np.vstack([np.zeros(len(some)), np.cumsum(logs, axis=0)])[test.posts.offsets]
        scores.append(np.diff(sums, axis=0) + np.log(models.prior[some]))
    return cells[np.hstack(scores).argmax(1)]
