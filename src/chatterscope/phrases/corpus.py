"""An area's posts as the phrase models see them."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from chatterscope.errors import UserError
from chatterscope.posts.coded import Coded, distinct
from chatterscope.posts.stopwords import is_stop_word
from chatterscope.posts.store import account_numbers
from chatterscope.space.cells import Cells
from chatterscope.space.located import points

COLUMNS = ["tokens", "author", "lon", "lat"]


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
        table: pa.Table,
        cells: Cells,
        stop_words: list[str] | None = None,
        frequent_stop_words: int = 0,
    ) -> tuple["AreaCorpus", np.ndarray]:
        """The corpus and, kept apart because it is never stored, each post's (lon, lat)."""
        cell = cells.locate(*points(table)).astype(np.int32)
        if (cell < 0).all():
            raise UserError("No post lies in any of the area's `cells`.")
        if (cell < 0).any():
            table, cell = table.filter(cell >= 0), cell[cell >= 0]
        posts = Coded.of(table["tokens"], hashtags=False)
        uses = posts.counts()
        if frequent_stop_words:
            is_stop = most_frequent(uses, frequent_stop_words)
        else:
            is_stop = is_stop_word(posts.terms, uses, stop_words, keep_negations=True)
        corpus = cls(cells, posts.without(is_stop), is_stop, cell, account_numbers(table["author"]))
        return corpus, np.column_stack(points(table))

    def subset(self, keep: np.ndarray) -> "AreaCorpus":
        posts = self.posts.keep_posts(keep)
        return replace(self, posts=posts, cell=self.cell[keep], account=self.account[keep])

    def evidence(self, posts: np.ndarray | slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """For each cell, how many of these posts it holds, and by how many accounts."""
        cell = self.cell[posts]
        visits = distinct(cell.astype(np.int64) << 32 | self.account[posts])
        size = len(self.cells)
        return np.bincount(cell, minlength=size), np.bincount(visits >> 32, minlength=size)


def most_frequent(uses: np.ndarray, count: int) -> np.ndarray:
    top = np.zeros(len(uses), bool)
    top[np.argsort(-uses, kind="stable")[:count]] = True
    return top
