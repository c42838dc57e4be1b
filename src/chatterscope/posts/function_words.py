"""Function words, chosen for the languages that a corpus is written in."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.home import RESOURCES

LISTS = RESOURCES / "function_words"
_PLAIN, _NEGATION, _CONTENT = 1, 2, 3  # the paragraphs of a list
# What a script is taken for when the text gives no sign.
_USUAL_LANGUAGES = ("en", "ru", "ar", "hi", "zh")
# A few names or abbreviations can look like any language's function words, above all in Latin.
_CHANCE_WORDS, _CHANCE_LATIN_WORDS = 1, 3
_SMALLEST_MINORITY = 0.001
# `die` goes only where German outweighs English by this much.
_DOMINANCE = 3


@dataclass(frozen=True)
class _Lists:
    words: pa.Array
    roles: np.ndarray  # (words, languages): the word's paragraph in that list, or 0
    telling: np.ndarray  # (words, languages): a function word there, and a content word nowhere
    same_script: np.ndarray  # (languages, languages)
    chance_words: np.ndarray  # by language


def is_function_word(
    terms: pa.Array, counts: np.ndarray, keep_negations: bool = False
) -> np.ndarray:
    """Mark the function words of the languages that the terms' `counts` show the text to be in.

    Using every list would delete `war`, `die` and `son` from English.
    """
    lists = _lists()
    entry = np.asarray(pc.index_in(terms, lists.words).fill_null(-1))
    listed = np.flatnonzero(entry >= 0)
    listed = listed[np.argsort(-counts[listed].astype(float), kind="stable")]
    entry, uses = entry[listed], counts[listed].astype(float)
    languages, weights, limits = _languages(lists.telling[entry], uses)

    roles = lists.roles[entry][:, languages]
    kept = roles >= (_NEGATION if keep_negations else _CONTENT)
    dropped = (roles > 0) & ~kept & (uses[:, None] <= limits)
    marks = np.zeros(len(terms), bool)
    marks[listed] = (dropped * weights).max(1) > _DOMINANCE * (kept * weights).max(1)
    return marks


def _languages(telling: np.ndarray, uses: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The text's languages, how much it holds of each, and the most uses that each can explain.

    Each script has a main language. Another joins when the words that it alone explains are
    frequent enough, and it cannot explain a word that is commoner than all of those together.
    """
    weights = _evidence(telling, uses)
    main = (_lists().same_script * (weights + 1)).argmax(1)
    limits = np.where(main == np.arange(len(main)), np.inf, 0)
    needed = _SMALLEST_MINORITY * weights[main]
    left = ~telling[:, limits > 0].any(1)
    while True:
        evidence = _evidence(telling[left], uses[left])
        evidence[evidence < needed] = 0
        language = evidence.argmax()
        if not evidence[language]:
            found = np.flatnonzero(limits)
            return found, weights[found] + 1, limits[found]
        limits[language] = uses[left] @ telling[left, language]
        left &= ~telling[:, language]


def _evidence(telling: np.ndarray, uses: np.ndarray) -> np.ndarray:
    """By language, the uses of its words but for the commonest few, which come first."""
    return uses @ (telling & (telling.cumsum(0, np.int16) > _lists().chance_words))


@cache
def _lists() -> _Lists:
    paths = sorted(LISTS.glob("*.txt"), key=lambda path: (path.stem not in _USUAL_LANGUAGES, path))
    texts = (path.read_text(encoding="utf-8").split("\n", 1)[1] for path in paths)
    lists = [[paragraph.split() for paragraph in text.split("\n\n")] for text in texts]
    words = list(dict.fromkeys(chain.from_iterable(chain.from_iterable(lists))))
    number = {word: index for index, word in enumerate(words)}
    roles = np.zeros((len(words), len(lists)), np.int8)
    for language, paragraphs in enumerate(lists):
        for role, paragraph in enumerate(paragraphs, _PLAIN):
            roles[[number[word] for word in paragraph], language] = role
    telling = (roles > 0) & ~(roles == _CONTENT).any(1, keepdims=True)
    scripts = np.array([_script(paragraphs[0][0]) for paragraphs in lists])
    chance_words = np.where(scripts == "LATIN", _CHANCE_LATIN_WORDS, _CHANCE_WORDS).astype(np.int16)
    return _Lists(pa.array(words), roles, telling, scripts[:, None] == scripts, chance_words)


def _script(word: str) -> str:
    # Japanese shares its characters with Chinese.
    return unicodedata.name(word[0]).split()[0].replace("HIRAGANA", "CJK")
