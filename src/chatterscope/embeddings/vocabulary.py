"""Choose the vocabulary that all buckets share."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import compress, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.embeddings.counts import Bucket
from chatterscope.errors import UserError
from chatterscope.tables.arrays import read_arrays, write_arrays
from chatterscope.tables.rows import flags

WATCH_MIN_COUNT = 8
DECOYS_PER_WATCH_TERM = 10
_FEWEST_TERMS = 10
_POOLED_AT_A_TIME = 20
_FILE = "vocabulary.arrow"


@dataclass(frozen=True)
class Vocabulary:
    terms: pa.Array  # sorted
    buckets: list[str]  # those with any of the terms
    uses: np.ndarray  # (buckets, terms)
    shared: np.ndarray  # (buckets, terms): see `Bucket.is_shared`

    @classmethod
    def choose(
        cls,
        buckets: Mapping[str, Bucket],
        size: int,
        watch: Sequence[str] = (),
        min_count: int = 5,
        seed: int = 0,
        min_accounts: int = 3,
        threads: int = 1,
    ) -> "Vocabulary":
        terms, totals = pooled_uses(buckets.values())
        if not len(terms):
            raise UserError("corpus: its area and dates hold no posts with words.")
        if (totals >= min_count).sum() < _FEWEST_TERMS:  # a trial on a handful of posts
            min_count = 1
        terms = terms.filter(choose_terms(terms, totals, size, watch, min_count, seed))

        def tallies(bucket: Bucket) -> tuple[np.ndarray, np.ndarray]:
            numbers = bucket.posts.numbers(terms)
            shared = bucket.is_shared(min_accounts)
            return np.append(bucket.uses, 0)[numbers], np.append(shared, False)[numbers]

        with ThreadPoolExecutor(threads) as workers:
            uses, shared = map(np.array, zip(*workers.map(tallies, buckets.values()), strict=True))
        held = uses.sum(1) > 0
        return cls(terms, list(compress(buckets, held)), uses[held], shared[held])

    def save(self, folder: Path) -> None:
        write_arrays(folder / _FILE, **vars(self) | {"buckets": pa.array(self.buckets)})

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        arrays = read_arrays(folder / _FILE)
        return cls(**arrays | {"buckets": arrays["buckets"].to_pylist()})


def pooled_uses(buckets: Iterable[Bucket]) -> tuple[pa.Array, np.ndarray]:
    """Every term that is no stop word, sorted, with its uses over all buckets."""
    pooled = pa.table({"term": pa.array([], pa.string()), "uses": pa.array([], pa.int64())})
    owns = (pa.table({"term": b.terms, "uses": b.uses}).filter(~b.is_stop) for b in buckets)
    while some := list(islice(owns, _POOLED_AT_A_TIME)):
        summed = pa.concat_tables([pooled, *some]).group_by("term", use_threads=False)
        pooled = summed.aggregate([("uses", "sum")]).rename_columns({"uses_sum": "uses"})
    pooled = pooled.sort_by("term")
    return pooled["term"].combine_chunks(), pooled["uses"].to_numpy()


def choose_terms(
    terms: pa.Array, uses: np.ndarray, size: int, watch: Sequence[str], min_count: int, seed: int
) -> np.ndarray:
    """Mark at most `size` terms: the most frequent, rare watch terms, and decoys for those.

    Decoys are random terms as rare as the rare watch terms. Without them, rarity alone would tell
    a classifier which terms are watched.
    """
    order = np.argsort(-uses, kind="stable")
    order = order[uses[order] >= min(min_count, WATCH_MIN_COUNT)]
    watched = flags(pc.is_in(terms, pa.array(watch, pa.string()))) & (uses >= WATCH_MIN_COUNT)
    frequent = int((uses >= min_count).sum())
    # Each rare watch term and its decoys push frequent terms out, which may make more terms rare.
    top = min(size, frequent)
    while True:
        rare = np.flatnonzero(watched[order[top:]]) + top
        extras = max(min(len(rare) * (1 + DECOYS_PER_WATCH_TERM), size // 3), min(len(rare), size))
        if top + extras <= size:
            break
        top = size - extras
    chosen = np.zeros(len(terms), bool)
    chosen[order[:top]] = chosen[order[rare[:extras]]] = True
    if extras > len(rare):
        others = order[top:][~watched[order[top:]]]
        alike = np.log(uses[order[rare]])
        distance = np.abs(np.log(uses[others])[:, None] - np.quantile(alike, np.linspace(0, 1, 20)))
        closeness = np.exp(-((distance / 0.2) ** 2)) + 1e-12
        weights = (closeness / closeness.sum(0)).sum(1)
        count = min(extras - len(rare), len(others))
        if count:
            random = np.random.default_rng(seed)
            chosen[random.choice(others, count, replace=False, p=weights / weights.sum())] = True
    return chosen
