"""Exact counts by cell, of all an area's posts or of those that hold a phrase."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from chatterscope.posts.matcher import Matcher
from chatterscope.posts.store import Posts, account_numbers
from chatterscope.space.cells import Cells
from chatterscope.space.located import Selection
from chatterscope.tables.keys import pack, tally, unpack
from chatterscope.tables.piles import Piles


@dataclass(frozen=True)
class CellCounts:
    posts: np.ndarray
    accounts: np.ndarray
    limited: np.ndarray  # the posts, less those past each account's limit
    all_accounts: int  # one that posts in two cells counts once

    @classmethod
    def of(
        cls, selection: Iterable[Posts], cells: Cells, most_posts: int, limit: int = 0
    ) -> "CellCounts":
        piles = Piles(most_posts)
        for posts in selection:
            cell = cells.locate(posts["lon"], posts["lat"]).astype(np.int32)
            account = posts["account"][cell >= 0]
            piles.add(account, account, cell[cell >= 0])
        totals, all_accounts = np.zeros((3, len(cells)), np.int64), 0
        for account, cell in piles:
            account = account_numbers(account)
            visits, visit_posts = tally(pack(cell, account))
            weights = visit_posts, None, visit_posts.clip(max=limit) if limit else visit_posts
            totals += np.array(
                [np.bincount(unpack(visits)[0], w, len(cells)) for w in weights], int
            )
            all_accounts += int(account.max(initial=-1)) + 1
        return cls(totals[0], totals[1], totals[2], all_accounts)


def saying(selection: Selection, phrase: Matcher) -> Iterator[Posts]:
    # Words first, as few posts hold them, and only those need placing.
    for posts in selection.store.scan(selection.span):
        if len(posts := selection.inside(posts.keep(phrase.posts(posts.words())))):
            yield posts
