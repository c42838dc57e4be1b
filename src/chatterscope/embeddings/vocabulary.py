"""Choose the vocabulary that all buckets share."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.embeddings.counts import Bucket
from chatterscope.errors import UserError
from chatterscope.posts.buckets import without_strays
from chatterscope.posts.coded import positions
from chatterscope.posts.matcher import Matcher
from chatterscope.settings import Embeddings
from chatterscope.tables.arrays import read_arrays, write_arrays

WATCH_MIN_COUNT = 8
DECOYS_PER_WATCH_TERM = 10
_FEWEST_TERMS = 10
_POOLED_AT_A_TIME = 20
# Past both of these, nearly every vector would be of a term that its bucket never used.
_FREE_VECTORS, _VECTORS_PER_WORD = 250_000, 3
_FILE = "vocabulary.arrow"

Periods = dict[str, list[Bucket]]  # the buckets that share their vectors, by the first one's name


@dataclass(frozen=True)
class Vocabulary:
    terms: pa.Array  # sorted
    buckets: list[str]  # the periods with any of the terms
    uses: np.ndarray  # (buckets, terms)
    shared: np.ndarray  # (buckets, terms): enough accounts use it, so it is no one person's

    @classmethod
    def choose(
        cls,
        buckets: Sequence[Bucket],
        settings: Embeddings,
        watch: Matcher,
        min_accounts: int,
        seed: int = 0,
        threads: int = 1,
    ) -> tuple["Vocabulary", Periods]:
        kept = set(without_strays({bucket.name: bucket.posts for bucket in buckets}))
        buckets = [bucket for bucket in buckets if bucket.name in kept]
        terms, totals = pooled_uses(buckets)
        if not len(terms):
            raise UserError("The posts hold no words to count, stop words aside.")
        is_a_trial = (totals >= settings.min_count).sum() < _FEWEST_TERMS  # on a handful of posts
        min_count = 1 if is_a_trial else settings.min_count
        chosen = choose_terms(totals, watch.among(terms), settings.vocabulary, min_count, seed)
        terms = terms.filter(chosen)
        affordable = max(_FREE_VECTORS, _VECTORS_PER_WORD * int(totals.sum()))
        step = -(-len(buckets) * len(terms) // affordable)
        runs = [buckets[first : first + step] for first in range(0, len(buckets), step)]

        def tallies(run: list[Bucket]) -> tuple[np.ndarray, np.ndarray]:
            uses, shared = np.zeros(len(terms), np.int64), np.zeros(len(terms), bool)
            for counts in map(Bucket.counts, run):
                numbers = positions(terms, counts.terms)
                uses += np.append(counts.uses, 0)[numbers]
                shared |= np.append(counts.spread, 0)[numbers] >= min_accounts
            return uses, shared

        with ThreadPoolExecutor(threads) as workers:
            uses, shared = map(np.array, zip(*workers.map(tallies, runs), strict=True))
        held = uses.sum(1) > 0
        periods = {run[0].name: run for run, used in zip(runs, held, strict=True) if used}
        return cls(terms, list(periods), uses[held], shared[held]), periods

    def save(self, folder: Path) -> None:
        write_arrays(folder / _FILE, **vars(self) | {"buckets": pa.array(self.buckets)})

    @classmethod
    def load(cls, folder: Path) -> "Vocabulary":
        arrays = read_arrays(folder / _FILE)
        return cls(**arrays | {"buckets": arrays["buckets"].to_pylist()})


def pooled_uses(buckets: Iterable[Bucket]) -> tuple[pa.Array, np.ndarray]:
    """Every term that is no stop word, sorted, with its uses over all buckets."""
    terms, uses = pa.array([], pa.string()), np.zeros(0, np.int64)
    owns = (
        (counts.terms.filter(~counts.is_stop), counts.uses[~counts.is_stop])
        for counts in map(Bucket.counts, buckets)
    )
    while some := list(islice(owns, _POOLED_AT_A_TIME)):
        every = pa.concat_arrays([terms, *(own[0] for own in some)]).dictionary_encode()
        weights = np.concatenate([uses, *(own[1] for own in some)])
        terms, uses = every.dictionary, np.bincount(every.indices, weights).astype(np.int64)
    order = pc.sort_indices(terms).to_numpy()
    return terms.take(order), uses[order]


def choose_terms(
    uses: np.ndarray, watched: np.ndarray, size: int, min_count: int, seed: int
) -> np.ndarray:
    """Mark at most `size` terms: the most frequent, rare watch terms, and decoys for those.

    Decoys are random terms as rare as the rare watch terms. Without them, rarity alone would tell
    a classifier which terms are watched.
    """
    order = np.argsort(-uses, kind="stable")
    order = order[uses[order] >= min(min_count, WATCH_MIN_COUNT)]
    watched = watched & (uses >= WATCH_MIN_COUNT)
    frequent = int((uses >= min_count).sum())
    # Each rare watch term and its decoys push frequent terms out, which may make more terms rare.
    top = min(size, frequent)
    while True:
        rare = np.flatnonzero(watched[order[top:]]) + top
        extras = max(min(len(rare) * (1 + DECOYS_PER_WATCH_TERM), size // 3), min(len(rare), size))
        if top + extras <= size:
            break
        top = size - extras
    chosen = np.zeros(len(uses), bool)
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
