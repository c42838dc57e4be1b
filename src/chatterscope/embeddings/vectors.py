"""The format of `embeddings/`: a word2vec binary file for each bucket, and the terms' uses."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa

from chatterscope.errors import UserError
from chatterscope.posts.matcher import Matcher, Term
from chatterscope.tables.arrays import read_arrays, write_arrays

MIN_NEIGHBOUR_USES = 3
_OFFERED = 6
ARRAYS = "vectors.arrow"


@dataclass(frozen=True)
class Vectors:
    terms: list[str]
    buckets: list[str]
    values: np.ndarray  # (buckets, terms, dimensions)
    uses: np.ndarray  # (buckets, terms)
    shared: np.ndarray  # (buckets, terms): used by enough accounts to be shown to others

    @cached_property
    def number(self) -> dict[str, int]:
        return {term: index for index, term in enumerate(self.terms)}

    @cached_property
    def lengths(self) -> np.ndarray:
        return np.sqrt(np.einsum("...i,...i->...", self.values, self.values))

    def find(self, text: str) -> int:
        """The number of a term as a user types it: the likeliest of `candidates`."""
        return self.candidates(text)[0]

    def candidates(self, text: str) -> list[int]:
        """The terms that match, the very spelling first and then the commonest."""
        term = Term.parse(text).checked()
        terms, uses = pa.array(self.terms, pa.string()), self.uses.sum(0)
        found = np.flatnonzero(Matcher([term]).among(terms)).tolist()
        found.sort(key=lambda number: (self.terms[number] != text.strip().lower(), -uses[number]))
        # `covid-19` is also written `covid19`.
        joined = "".join(word.folded for word in term.words)
        if len(term.words) > 1:
            found += np.flatnonzero(Matcher([joined]).among(terms)).tolist()
        if not found:
            close = difflib.get_close_matches(joined, self.terms)
            raise UserError(
                f"“{text}” is not in the vocabulary, which holds single words that are not stop "
                "words or rare." + (f" Did you mean {' or '.join(close)}?" if close else "")
            )
        return list(dict.fromkeys(found))

    def lookup_note(self, text: str) -> str:
        """Says what `find` looked up, unless that is just what was typed, and offers the rest."""
        used, *others = (
            f"“{self.terms[number]}” ({self.uses[:, number].sum():,} uses)"
            for number in self.candidates(text)[:_OFFERED]
        )
        note = f"Vectors are of single words, so for “{text}” this is {used}."
        note *= self.terms[self.find(text)] != text.strip().lower()
        return f"{note} Try also {', '.join(others)}.".strip() if others else note

    def neighbours(
        self,
        bucket: int,
        terms: Sequence[int] | np.ndarray,
        count: int = 10,
        only_shared: bool = False,
    ) -> list[list[tuple[str, float]]]:
        """Each term's nearest others by cosine, among the terms in use in that bucket."""
        values = self.values[bucket]
        cosines = unit(values[terms]) @ values.T / self.lengths[bucket].clip(1e-20)
        cosines[:, self.uses[bucket] < min(MIN_NEIGHBOUR_USES, self.uses[bucket].max())] = -np.inf
        cosines[:, ~self.shared[bucket] & only_shared] = -np.inf
        cosines[np.arange(len(terms)), terms] = -np.inf
        count = min(count, len(self.terms))
        nearest = np.argpartition(-cosines, count - 1, axis=1)[:, :count]
        return [
            [(self.terms[i], float(row[i])) for i in best[np.argsort(-row[best])] if row[i] > -2]
            for row, best in zip(cosines, nearest, strict=True)
        ]

    def company(self, term: int, count: int) -> list[str]:
        """A term's neighbours in each bucket. Without uses, its vector is only an echo."""
        return [
            ", ".join(word for word, _ in self.neighbours(bucket, [term], count)[0])
            if uses
            else "-"
            for bucket, uses in enumerate(self.uses[:, term])
        ]

    def save(self, folder: Path, for_gensim: bool = True) -> None:
        labels = {"terms": pa.array(self.terms, pa.string()), "buckets": pa.array(self.buckets)}
        write_arrays(
            folder / ARRAYS, values=self.values, uses=self.uses, shared=self.shared, **labels
        )
        if not for_gensim:
            return
        # gensim takes a file's order for the order of frequency.
        order = np.argsort(-self.uses.sum(0), kind="stable")
        names = [f"{self.terms[index]} ".encode() for index in order]
        for bucket, values in zip(self.buckets, self.values, strict=True):
            rows = map(np.ndarray.tobytes, values[order].astype("<f4"))
            records = b"\n".join(map(bytes.__add__, names, rows))
            (folder / f"{bucket}.bin").write_bytes(b"%d %d\n" % values.shape + records + b"\n")

    @classmethod
    def load(cls, folder: Path) -> "Vectors":
        if not (folder / ARRAYS).exists():
            raise UserError(f"{folder} holds no vectors: build the `embeddings` target first.")
        arrays = read_arrays(folder / ARRAYS)
        terms, buckets = arrays["terms"].to_pylist(), arrays["buckets"].to_pylist()
        return cls(terms, buckets, arrays["values"], arrays["uses"], arrays["shared"])


def unit(vectors: np.ndarray) -> np.ndarray:
    """Vectors along the last axis at length 1. A zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.maximum(lengths, np.float32(1e-20))
