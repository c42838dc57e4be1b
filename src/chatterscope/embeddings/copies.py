"""Find the posts that repeat an earlier one, so that copying a text gives it no more say."""

import numpy as np

from chatterscope.posts.coded import Coded
from chatterscope.tables.keys import distinct
from chatterscope.tables.piles import Piles

ORIGINAL, SHARES_A_PASSAGE, IDENTICAL = range(3)  # a post without a word counts as identical
PASSAGE_WORDS = 8


class Copies:
    """Takes a bucket's posts in order, part by part, all in one vocabulary."""

    def __init__(self, posts: int, tokens: int, passage_words: int = PASSAGE_WORDS) -> None:
        self._kinds = np.zeros(posts, np.int8)
        self._texts, self._passages = Piles(posts), Piles(tokens // 2)
        self._seen, self._bits, self._length = 0, np.uint64(posts.bit_length()), passage_words

    def add(self, posts: Coded) -> None:
        self._kinds[self._seen + np.flatnonzero(posts.lengths == 0)] = IDENTICAL
        self._add(self._texts, posts.text_keys(), np.arange(len(posts)))
        post, hashes = posts.post_of_token(), posts.token_hashes()
        # Doubling: the hashes of runs of 1, 2, 4 and 8 words.
        covered = 1
        while covered < self._length:
            step = min(covered, self._length - covered)
            following = hashes[step:]
            hashes = hashes[: len(following)] * np.uint64(0x9E3779B97F4A7C15 + 2 * covered)
            hashes ^= following
            covered += step
        starts = np.flatnonzero(post[self._length - 1 :] == post[: len(hashes)])
        self._add(self._passages, hashes[starts], post[starts])
        self._seen += len(posts)

    def kinds(self) -> np.ndarray:
        """By post."""
        for kind, piles in ((SHARES_A_PASSAGE, self._passages), (IDENTICAL, self._texts)):
            for [keys] in piles:
                keys = distinct(keys)
                hashes = keys >> self._bits
                self._kinds[(keys - (hashes << self._bits))[1:][hashes[1:] == hashes[:-1]]] = kind
        return self._kinds

    def _add(self, piles: Piles, hashes: np.ndarray, post: np.ndarray) -> None:
        # The post's number takes the low bits, so that one sort puts each first use first.
        hashes >>= self._bits
        piles.add(hashes, hashes << self._bits | (post + self._seen).astype(np.uint64))
