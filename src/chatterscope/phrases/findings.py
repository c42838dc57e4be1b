"""What may be said of a phrase: its count first, and a place only where it stands out."""

import numpy as np

from chatterscope.phrases.counts import CellCounts
from chatterscope.posts.matcher import Term
from chatterscope.space.cells import Cells
from chatterscope.space.outline import wrap
from chatterscope.stats import log_binomial_tail

_CHANCE = 0.05  # that any cell stands out by luck
_LEAST_LIFT = 1.5
_ENOUGH_SPEAKERS = 20  # to call a phrase widespread


def said(term: Term, posts: int, accounts: int) -> str:
    if not posts:
        return f"Nobody said {term.quoted} in this area."
    return f"{_many(accounts, 'account')} said {term.quoted} in {_many(posts, 'post')}."


def finding(
    term: Term, cells: Cells, every: CellCounts, phrase: CellCounts, shown: np.ndarray
) -> str:
    """A cell stands out if it has more speakers than either its posts or its accounts explain."""
    usual = np.maximum(every.limited / every.limited.sum(), every.accounts / every.accounts.sum())
    speakers = phrase.accounts.sum()
    log_p = log_binomial_tail(phrase.accounts, np.array(speakers), usual)
    beyond_luck = log_p <= np.log(_CHANCE / (every.accounts > 0).sum())
    standing = np.flatnonzero(
        shown & beyond_luck & (phrase.accounts >= _LEAST_LIFT * usual * speakers)
    )
    total = f"{_many(phrase.posts.sum(), 'post')} by {_many(phrase.all_accounts, 'account')}"
    if not len(standing):
        if phrase.all_accounts < _ENOUGH_SPEAKERS:
            return f"{term.quoted}: {total}, too few to tell whether it stands out anywhere."
        return (
            f"{term.quoted}: {total}. It is said everywhere alike, as far as those can show: no "
            "one cell stands out from where people post. A wider or weaker pattern could be missed."
        )
    top = standing[log_p[standing].argmin()]
    lon, lat = cells.centres()[top]
    place = f"in {cells.names[top]}" if cells.polygons else "in the cell"
    share = every.posts[top] / every.posts.sum()
    share = f"{share:.0%}" if share >= 0.01 else "under 1%"
    others = f" It also stands out in {_many(len(standing) - 1, 'other cell')}." * (
        len(standing) > 1
    )
    return (
        f"{term.quoted} stands out {place} around {lat:.3f}, {wrap(lon):.3f}: "
        f"{phrase.posts[top]:,} of its {_many(phrase.posts.sum(), 'post')} are there, by "
        f"{_many(phrase.accounts[top], 'account')}, against {share} of all posts.{others}"
    )


def _many(count: int | np.integer, noun: str) -> str:
    return f"{count:,} {noun}{'s' * int(count != 1)}"
