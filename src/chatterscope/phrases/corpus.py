"""An area's posts as the phrase models see them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from chatterscope.posts.coded import Coded
from chatterscope.posts.stop_words import StopWords
from chatterscope.posts.store import Posts, account_numbers
from chatterscope.space.cells import Cells

MODELLED_POSTS = 1_000_000  # of a larger area, the models see a sample of this size


@dataclass(frozen=True)
class AreaCorpus:
    cells: Cells
    posts: Coded  # without hashtags and stop words
    is_stop: np.ndarray  # by term
    cell: np.ndarray  # by post
    account: np.ndarray  # by post

    @classmethod
    def of(
        cls,
        selection: Iterable[Posts],
        cells: Cells,
        stop: StopWords,
        frequent_stop_words: int = 0,
        share: float = 1,
    ) -> tuple["AreaCorpus", np.ndarray]:
        """Of a `share` of the posts. With each one's (lon, lat), which is never stored."""
        coded, facts = [], []
        for posts in selection:
            posts = posts.sample(share)
            cell = cells.locate(posts["lon"], posts["lat"]).astype(np.int32)
            posts = posts.keep(cell >= 0)
            coded.append(stop.without_phrases(posts.words()).coded(hashtags=False))
            points = np.column_stack([posts["lon"], posts["lat"]])
            facts.append((cell[cell >= 0], np.array(posts["account"]), points))
        words, (cell, account, points) = (
            Coded.joined(coded),
            map(np.concatenate, zip(*facts, strict=True)),
        )
        uses = words.counts()
        if frequent_stop_words:
            is_stop = most_frequent(uses, frequent_stop_words)
        else:
            is_stop = stop.among(words.terms, uses)
        return cls(cells, words.without(is_stop), is_stop, cell, account_numbers(account)), points

    def subset(self, keep: np.ndarray) -> "AreaCorpus":
        posts = self.posts.keep_posts(keep)
        return replace(self, posts=posts, cell=self.cell[keep], account=self.account[keep])


def most_frequent(uses: np.ndarray, count: int) -> np.ndarray:
    top = np.zeros(len(uses), bool)
    top[np.argsort(-uses, kind="stable")[:count]] = True
    return top
