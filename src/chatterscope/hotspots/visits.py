"""Who posted how often in which hexagon, with memory for the occupied hexagons only."""

import pickle
from collections.abc import Iterator
from itertools import pairwise
from tempfile import SpooledTemporaryFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from chatterscope.space.hexagons import Region, stencil_sums
from chatterscope.tables.keys import pack, run_starts, runs, tally, unpack

_BYTES_IN_MEMORY = 4_000_000
_VISITS_AT_ONCE = 1_000_000


class Visits:
    """A set of posts, in parts that share no account, so that every count adds up over them."""

    def __init__(self) -> None:
        self.keys = np.zeros(0, np.int64)  # the occupied hexagons, sorted
        self.posts = np.zeros(0, np.int64)  # by hexagon
        self.accounts = np.zeros(0, np.int64)  # by hexagon
        self.total_accounts = 0
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._part_starts: list[int] = []

    def __del__(self) -> None:
        self._file.close()

    @classmethod
    def of(cls, hexagon: np.ndarray, account: np.ndarray) -> "Visits":
        visits = cls()
        visits.add(hexagon, account)
        return visits

    @property
    def total_posts(self) -> int:
        return int(self.posts.sum())

    def add(self, hexagon: np.ndarray, account: np.ndarray) -> None:
        """Add all the posts of some new accounts."""
        if not len(hexagon):
            return
        places, people = (pc.dictionary_encode(pa.array(column)) for column in (hexagon, account))
        keys, rank = np.unique(places.dictionary.to_numpy(), return_inverse=True)
        pairs, posts = tally(pack(rank[places.indices.to_numpy()], people.indices.to_numpy()))
        row, column = unpack(pairs)
        starts = np.append(run_starts(row), len(row))
        part = sparse.csr_array(tuple(a.astype(np.int32) for a in (posts, column, starts)))
        self._part_starts.append(self._file.seek(0, 2))
        pickle.dump((keys, part), self._file, pickle.HIGHEST_PROTOCOL)

        every = np.concatenate([self.keys, keys])
        self.keys, self.posts = summed(every, np.concatenate([self.posts, part.sum(1)]))
        _, self.accounts = summed(every, np.concatenate([self.accounts, np.diff(starts)]))
        self.total_accounts += len(people.dictionary)

    def posts_near(
        self, centres: np.ndarray, ranges: np.ndarray, among: np.ndarray
    ) -> Iterator[tuple[np.ndarray, sparse.csr_array]]:
        """Blocks of some `centres`' places, and each account's posts in their stencils.

        Only the hexagons `among` count. An account is in one block for each centre.
        """
        for keys, part in self._parts(among):
            work = stencil_sums(keys, np.diff(part.indptr), centres, ranges)
            busy = np.flatnonzero(work)
            for block in np.split(busy, run_starts(np.cumsum(work[busy]) // _VISITS_AT_ONCE))[1:]:
                yield block, _stencil_matrix(keys, centres[block], ranges) @ part

    def accounts_near(
        self, centres: np.ndarray, ranges: np.ndarray, among: np.ndarray | None = None
    ) -> np.ndarray:
        """The accounts in each centre's stencil. Only the hexagons `among` count, if given.

        A visit reaches a few runs of centres, and an account counts once in the union of its runs.
        """
        order = np.argsort(centres)
        changes = np.zeros(len(centres) + 1, np.int64)
        for keys, part in self._parts(among) if len(centres) else ():
            bounds, part = _stencil_bounds(centres[order], keys, ranges), part.tocsc()
            blocks = run_starts(part.indptr[:-1] // max(_VISITS_AT_ONCE // len(ranges), 1))
            for first, last in pairwise([*blocks, part.shape[1]]):
                hexagon, account = part[:, first:last].tocoo().coords
                runs_of = (pack(account[:, None], bound[hexagon]).ravel() for bound in bounds)
                reached = Region.union(*runs_of)
                changes += np.bincount(unpack(reached.starts)[1], minlength=len(changes))
                changes -= np.bincount(unpack(reached.ends)[1], minlength=len(changes))
        return np.cumsum(changes)[np.argsort(order)]

    def _parts(self, among: np.ndarray | None) -> Iterator[tuple[np.ndarray, sparse.csr_array]]:
        """Each part's hexagons, and its posts by hexagon and account."""
        for start in self._part_starts:
            self._file.seek(start)
            keys, part = pickle.load(self._file)
            if among is not None and not (counted := np.isin(keys, among)).all():
                keys, part = keys[counted], part[counted]
            yield keys, part


def summed(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, and the sum of each one's values."""
    order = np.argsort(keys, kind="stable")
    starts = run_starts(keys[order])
    return keys[order[starts]], np.add.reduceat(values[order], starts)


def _stencil_bounds(keys: np.ndarray, centres: np.ndarray, ranges: np.ndarray) -> list[np.ndarray]:
    """Where each row of each centre's stencil starts and ends among the sorted `keys`."""
    return [np.searchsorted(keys, centres[:, None] + ranges[:, side] + side) for side in (0, 1)]


def _stencil_matrix(keys: np.ndarray, centres: np.ndarray, ranges: np.ndarray) -> sparse.csr_array:
    """Centres by sorted `keys`: 1 where the key is in the centre's stencil."""
    first, end = _stencil_bounds(keys, centres, ranges)
    lengths = end - first
    columns = runs(first.ravel(), lengths.ravel()).astype(np.int32)
    starts = np.append(0, np.cumsum(lengths.sum(1))).astype(np.int32)
    return sparse.csr_array((np.ones_like(columns), columns, starts), (len(centres), len(keys)))
