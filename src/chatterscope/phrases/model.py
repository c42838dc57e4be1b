"""A modified Kneser-Ney bigram model for each cell, over one vocabulary, leaning on the area's."""

from dataclasses import dataclass

import numpy as np

from chatterscope.phrases.corpus import AreaCorpus, most_frequent
from chatterscope.phrases.levels import Level
from chatterscope.tables.keys import pack, run_lengths, run_starts, tally, unpack

MISC = 0  # the word that stands for every word seen once or never
POSTS_PER_ACCOUNT = 40  # times the account limit: the most that one account adds to a cell's prior
_BIGRAM_SHARE = 0.5  # of the interpolated variant


@dataclass(frozen=True)
class Mixing:
    cell_weight: float = 0.2  # λ
    area_words: float = 3000  # μ
    smoothing: str = "kneser-ney"


@dataclass(frozen=True)
class CellModels:
    word_of_term: np.ndarray
    prior: np.ndarray  # by cell
    area_unigrams: np.ndarray  # by word: probabilities
    unigrams: Level
    bigrams: Level
    continuations: Level
    area_bigrams: Level
    area_continuations: Level

    @classmethod
    def fit(cls, corpus: AreaCorpus, account_limit: int = 1) -> "CellModels":
        """An account counts `account_limit` times at most for a word or a pair in a cell."""
        visits, visit_of_post, visit_posts = np.unique(
            pack(corpus.cell, corpus.account),
            return_inverse=True,
            return_counts=True,
        )
        cell_of_visit = unpack(visits)[0]
        if account_limit:
            visit_posts = visit_posts.clip(max=POSTS_PER_ACCOUNT * account_limit)
        prior = np.bincount(cell_of_visit, visit_posts, len(corpus.cells))

        # Two words and a visit must fit in one integer, which caps the largest corpora's words.
        visit_bits, cell_bits = _bits(len(visits)), _bits(len(corpus.cells))
        uses = corpus.posts.counts()
        known = (uses > 1) & most_frequent(uses, 2 ** ((63 - max(visit_bits, cell_bits)) // 2) - 1)
        word_of_term = np.where(known, np.cumsum(known), MISC).astype(np.int32)
        size = int(known.sum()) + 1
        bits, last_word = _bits(size), 2 ** _bits(size) - 1

        def limited(items: np.ndarray, visit: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            """The items in order with their cells, less those past their account's limit."""
            items <<= visit_bits
            items |= visit
            items.sort()
            if account_limit:
                within = np.ones(len(items), bool)
                within[account_limit:] = items[account_limit:] != items[:-account_limit]
                items = items[within]
            return items >> visit_bits, cell_of_visit[items & (2**visit_bits - 1)]

        words = word_of_term[corpus.posts.tokens]
        visit = np.repeat(visit_of_post.astype(np.int32), np.diff(corpus.posts.offsets))
        singles, cell = limited(words.astype(np.int64), visit)
        area_unigrams = (np.bincount(singles, minlength=size) + 1 / size) / (len(singles) + 1)
        unigrams = Level.of(*tally(cell << bits | singles), bits, cell_bits)
        del singles, cell

        second = follows_a_word(corpus.posts.offsets)
        pairs, cell = limited(
            words[:-1][second[1:]].astype(np.int64) << bits | words[second], visit[second]
        )
        del words, visit
        starts = run_starts(pairs)
        area_bigrams = Level.of(pairs[starts], run_lengths(starts, len(pairs)), bits, 0)
        keys, counts = tally((pairs >> bits << cell_bits | cell) << bits | pairs & last_word)
        del pairs, cell, starts
        bigrams = Level.of(keys, counts, bits, cell_bits)
        return cls(
            word_of_term,
            prior / prior.sum(),
            area_unigrams,
            unigrams,
            bigrams,
            Level.of(*tally(keys & (2 ** (cell_bits + bits) - 1)), bits, cell_bits),
            area_bigrams,
            Level.of(*tally(area_bigrams.keys & last_word), bits, 0),
        )

    @property
    def size(self) -> int:
        return len(self.area_unigrams)

    def first(self, word: np.ndarray, cell: np.ndarray, area_words: float) -> np.ndarray:
        """`(tokens·P_cell + μ·P_area) / (tokens + μ)`. Arguments broadcast.

        `P_cell` is discounted too, so that one account's word says little about a cell.
        """
        tokens, area = self.unigrams.total(cell), self.area_unigrams[word]
        local = self.unigrams.smoothed(cell, self._key(cell, word), area)
        return (tokens * local + area_words * area) / (tokens + area_words)

    def following(
        self, before: np.ndarray, word: np.ndarray, cell: np.ndarray, smoothing: str = "kneser-ney"
    ) -> tuple[np.ndarray, np.ndarray]:
        """`P(word | before)` in the cell, and in the whole area. Arguments broadcast."""
        before, word = before.astype(np.int64), word.astype(np.int64)
        history = before << _bits(len(self.prior)) | cell
        key, area_key = self._key(history, word), self._key(before, word)
        if smoothing == "interpolated":
            in_cell = _interpolated(self.bigrams, history, key, self.first(word, cell, 1))
            return in_cell, _interpolated(
                self.area_bigrams, before, area_key, self.area_unigrams[word]
            )
        area_lower = self.area_continuations.smoothed(np.zeros_like(word), word, 1 / self.size)
        if smoothing == "as-printed":
            seen = self.continuations.count(self._key(cell, word))
            # The paper has 0 for a word new to the cell. One count's worth lets it compete.
            lower = (seen + 1 / self.size) / (self.continuations.total(cell) + 1)
        else:
            lower = self.continuations.smoothed(cell, self._key(cell, word), area_lower)
        in_cell = self.bigrams.smoothed(history, key, lower, smoothing == "as-printed")
        return in_cell, self.area_bigrams.smoothed(before, area_key, area_lower)

    def log_probabilities(
        self, words: np.ndarray, second: np.ndarray, cell: np.ndarray, mixing: Mixing
    ) -> np.ndarray:
        """Shape (words, cells). `second` marks the words that follow another in their text.

        `cell` has shape (1, cells), or (words, 1) for each word in a cell of its own.
        """
        words = words[:, None]
        first_cell, second_cell = (cell, cell) if len(cell) == 1 else (cell[~second], cell[second])
        result = np.empty((len(words), cell.shape[1]))
        result[~second] = self.first(words[~second], first_cell, mixing.area_words)
        local, area = self.following(
            words[:-1][second[1:]], words[second], second_cell, mixing.smoothing
        )
        result[second] = mixing.cell_weight * local + (1 - mixing.cell_weight) * area
        return np.log(result)

    def _key(self, history: np.ndarray, word: np.ndarray) -> np.ndarray:
        return history.astype(np.int64) << _bits(self.size) | word


def follows_a_word(offsets: np.ndarray) -> np.ndarray:
    second = np.ones(offsets[-1] + 1, bool)
    second[offsets] = False
    return second[:-1]


def _interpolated(
    level: Level, history: np.ndarray, key: np.ndarray, unigram: np.ndarray
) -> np.ndarray:
    total = level.total(history)
    bigram = np.where(total > 0, level.count(key) / np.maximum(total, 1), unigram)
    return _BIGRAM_SHARE * bigram + (1 - _BIGRAM_SHARE) * unigram


def _bits(count: int) -> int:
    return (count - 1).bit_length()
