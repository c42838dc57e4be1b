"""Ask an atlas where a phrase is said. Counts are of the phrase as typed; the rest is estimated."""

from dataclasses import dataclass, field

import numpy as np

from chatterscope.errors import UserError
from chatterscope.phrases.atlas import Atlas
from chatterscope.phrases.counts import CellCounts, saying
from chatterscope.phrases.findings import finding, said
from chatterscope.phrases.model import MISC
from chatterscope.posts.matcher import Matcher, Term
from chatterscope.space.outline import wrap

COLUMNS = (
    *("cell", "west", "south", "east", "north", "posts", "accounts", "posterior", "lift"),
    *("phrase_posts", "phrase_accounts"),
)
_KNOWN_SHARE = 0.8  # the models speak for a phrase if their count of it is this near the true one
_AREA_POSTS = 300  # that a cell's own share of a phrase is weighed against


@dataclass(frozen=True)
class Answer:
    phrase: str
    message: str  # how often it was said, and what the map is
    finding: str = ""  # where it stands out, if anywhere
    posts: int = 0
    accounts: int = 0
    cells: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # likeliest first
    rows: list[dict] = field(default_factory=list)  # their `COLUMNS`; none when there is no map

    def top(self, count: int) -> list[dict]:
        """The likeliest cells among those with evidence of their own."""
        return [row for row in self.rows if row["phrase_accounts"]][:count]


def where(atlas: Atlas, phrase: str, estimate_unsaid: bool = False) -> Answer:
    """`P(cell | phrase) ∝ P(phrase | cell) · P(cell)`, over the cells with enough accounts."""
    try:
        term = Term.parse(phrase).checked()
    except UserError as error:
        return Answer(phrase, str(error))
    counts, min_accounts = _count(atlas, term), atlas.fitting.min_accounts
    totals = int(counts.posts.sum()), int(counts.all_accounts)
    message, words = said(term, *totals), _model_words(atlas, term)
    cells = np.flatnonzero(atlas.counts.accounts >= min_accounts)
    if (counts.accounts >= min_accounts).any():
        backed = _safe_to_show(counts.accounts, min_accounts)
        found = finding(term, atlas.corpus.cells, atlas.counts, counts, backed)
        if _models_know(atlas, term, words, totals[0]):
            likelihood = _modelled(atlas, words, cells)
        else:
            likelihood = _counted(atlas, counts, cells)
    else:
        message += f" That is too few to map: no cell has {min_accounts} of them." * bool(totals[0])
        if not estimate_unsaid or not len(words) or (words < 0).any():
            return Answer(phrase, message, "", *totals)
        spelt = atlas.corpus.posts.terms.take(words).to_pylist()
        by_word = [_count(atlas, Term.parse(word)) for word in spelt]
        rarest = np.min([(one.posts, one.accounts) for one in by_word], axis=0)
        counts, backed = (
            CellCounts(rarest[0], rarest[1], rarest[0], 0),
            _safe_to_show(rarest[1], min_accounts),
        )
        if not backed.any():
            return Answer(phrase, message, "", *totals)
        message += (
            f" This map is an estimate from the words “{' '.join(spelt)}”, and counts the rarest."
        )
        found, likelihood = "", _modelled(atlas, words, cells)
    return Answer(phrase, message, found, *totals, *_rows(atlas, counts, backed, cells, likelihood))


def _count(atlas: Atlas, term: Term) -> CellCounts:
    found = saying(atlas.selection, Matcher([term]))
    return CellCounts.of(found, atlas.corpus.cells, int(atlas.counts.posts.sum()) // 2 + 1)


def _safe_to_show(accounts: np.ndarray, min_accounts: int) -> np.ndarray:
    """The cells with enough speakers. If one cell alone were hidden, the total would betray it."""
    shown = accounts >= min_accounts
    if (~shown).sum() == 1 and accounts[~shown].any() and shown.sum() > 1:
        shown[np.where(shown, accounts, accounts.max() + 1).argmin()] = False
    return shown


def _rows(
    atlas: Atlas, counts: CellCounts, backed: np.ndarray, cells: np.ndarray, likelihood: np.ndarray
) -> tuple[np.ndarray, list[dict]]:
    size, backed = atlas.counts.limited[cells], backed[cells]
    prior = size / size.sum()
    # Cells with too few speakers share out their likelihood by size alone, so that none stands
    # out for what was said in it. Silence counts for more in a busy cell.
    if not backed.all():
        silence = 1 / (atlas.counts.accounts[cells][~backed] + _AREA_POSTS)
        mass = likelihood[~backed] @ prior[~backed]
        likelihood[~backed] = silence * mass / (silence @ prior[~backed])
    lift = likelihood / (likelihood @ prior)
    west, south, east, north = atlas.corpus.cells.bounds[cells].round(7).T
    columns = (
        np.array(atlas.corpus.cells.names)[cells],
        *(wrap(west), south, wrap(east), north),
        *(atlas.counts.posts[cells], atlas.counts.accounts[cells], lift * prior, lift),
        *(np.where(backed, own[cells], np.array(None)) for own in (counts.posts, counts.accounts)),
    )
    order = np.argsort(-lift * prior, kind="stable")
    values = zip(*(column[order].tolist() for column in columns), strict=True)
    return cells[order], [dict(zip(COLUMNS, row, strict=True)) for row in values]


def _model_words(atlas: Atlas, term: Term) -> np.ndarray:
    """The numbers of a phrase's words that are not stop words, and -1 for an unknown one."""
    posts = atlas.corpus.posts
    word, place = Matcher(term.model_words(), by_character=False).words_among(posts.terms)
    numbers = np.full(len(term.model_words()), -1)
    # Of several spellings, the commonest.
    known = atlas.models.area_unigrams[atlas.models.word_of_term[place]]
    order = np.argsort(known * (atlas.models.word_of_term[place] != MISC), kind="stable")
    numbers[word[order]] = place[order]
    return numbers[~np.append(atlas.corpus.is_stop, False)[numbers]]


def _models_know(atlas: Atlas, term: Term, words: np.ndarray, posts: int) -> bool:
    """They lack hashtags, numbers, stop words, and most posts of a very large area."""
    if len(words) < len(term.words) or any(word.hashtag for word in term.words):
        return False
    modelled = len(atlas.corpus.posts.posts_with(list(words[:, None])))
    return _KNOWN_SHARE * max(modelled, posts) <= min(modelled, posts)


def _modelled(atlas: Atlas, words: np.ndarray, cells: np.ndarray) -> np.ndarray:
    """`P(phrase | cell)` up to a factor, by the cells' language models."""
    known = np.where(words >= 0, atlas.models.word_of_term[words], MISC)
    second = np.arange(len(known)) > 0
    logs = atlas.models.log_probabilities(known, second, cells[None], atlas.mixing).sum(0)
    return np.exp(logs - logs.max())


def _counted(atlas: Atlas, counts: CellCounts, cells: np.ndarray) -> np.ndarray:
    """`P(phrase | cell)` up to a factor, by its speakers, leaning on the area's rate."""
    speakers, size = counts.accounts[cells], atlas.counts.limited[cells]
    return (speakers + _AREA_POSTS * speakers.sum() / size.sum()) / (size + _AREA_POSTS)
