"""The classifiers' data: a row for each term and each step from one bucket to the next."""

from dataclasses import dataclass

import numpy as np

from chatterscope.embeddings.vectors import unit

CHUNK_ROWS = 1024  # a chunk and the network's layers for it stay in the processor's cache


@dataclass(frozen=True)
class Steps:
    """Row `step * terms + term`. Rows are built on demand, as all of them would fill the memory."""

    large: np.ndarray  # (buckets, terms, dimensions)
    small: np.ndarray | None = None  # the same from a second solve in 10 dimensions

    @property
    def terms(self) -> int:
        return self.large.shape[1]

    def __len__(self) -> int:
        return (len(self.large) - 1) * self.terms

    def data_201(self, rows: np.ndarray) -> np.ndarray:
        """Both vectors. Their length tells only frequency, so it is scaled away."""
        return np.hstack([_scaled(vectors) for vectors in self.ends(self.large, rows)])

    def data_121(self, rows: np.ndarray) -> np.ndarray:
        """The change of the vector, and both small vectors."""
        assert self.small is not None
        return np.hstack([self.change(rows), *map(_scaled, self.ends(self.small, rows))])

    def change(self, rows: np.ndarray) -> np.ndarray:
        before, after = self.ends(self.large, rows)
        return after - before

    def ends(self, values: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Any per-bucket, per-term `values` at the start and at the end of each row's step."""
        flat = values.reshape(-1, values.shape[-1])
        return flat[rows], flat[rows + self.terms]


def chunks(rows: np.ndarray) -> list[np.ndarray]:
    return [rows[first : first + CHUNK_ROWS] for first in range(0, len(rows), CHUNK_ROWS)]


def _scaled(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors) * np.float32(np.sqrt(vectors.shape[1]) / 2)
