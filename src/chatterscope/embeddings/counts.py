"""Count one bucket's terms and pairs, in memory that does not grow with its posts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from chatterscope.embeddings.copies import IDENTICAL, ORIGINAL, Copies
from chatterscope.embeddings.pairs import count_pairs, renumbered
from chatterscope.posts.account_counts import AccountCounts
from chatterscope.posts.coded import Coded, positions
from chatterscope.posts.stop_words import StopWords
from chatterscope.posts.store import Posts, account_numbers, is_sampled
from chatterscope.posts.words import Words
from chatterscope.tables.arrays import read_arrays, read_parts, write_arrays, write_parts
from chatterscope.tables.keys import distinct_pairs

PAIRED_TOKENS = 12_000_000  # of a larger bucket, pairs are counted in a sample of this size
_HELD_POSTS = 800_000
_SPARSE = ("data", "indices", "indptr")


@dataclass(frozen=True)
class Texts:
    """Some of a bucket's posts."""

    words: Words
    coded: Coded  # in the bucket's vocabulary
    key: np.ndarray
    account: np.ndarray
    copy: np.ndarray  # see `copies`
    paired: np.ndarray  # whether its pairs are counted


@dataclass(frozen=True)
class Counts:
    """Arrays are by term. Identical texts count once."""

    terms: pa.Array  # sorted
    uses: np.ndarray
    posts: np.ndarray  # the original texts that hold it
    is_stop: np.ndarray
    spread: np.ndarray  # the accounts that use it, or 0 if one of them does so most of the time
    pairs: sparse.csr_array
    originals: int
    accounts: int
    is_sampled: bool

    def pairs_among(self, vocabulary: pa.Array) -> sparse.csr_array:
        return renumbered(self.pairs, positions(vocabulary, self.terms))

    def save(self, path: Path) -> None:
        arrays = {name: np.array(v) if isinstance(v, int) else v for name, v in vars(self).items()}
        pairs = arrays.pop("pairs")
        write_arrays(path, **arrays, **{name: getattr(pairs, name) for name in _SPARSE})

    @classmethod
    def load(cls, path: Path) -> "Counts":
        arrays = read_arrays(path)
        size = len(arrays["terms"])
        pairs = sparse.csr_array(tuple(arrays.pop(name) for name in _SPARSE), shape=(size, size))
        single = {name: arrays[name].item() for name in ("originals", "accounts", "is_sampled")}
        return cls(**arrays | single, pairs=pairs)


@dataclass(frozen=True)
class Bucket:
    """A counted bucket, as two files."""

    name: str
    posts: int
    path: Path  # its name holds a digest of all that it was made from

    @property
    def texts_path(self) -> Path:
        return self.path.with_suffix(".texts.arrow")

    def counts(self) -> Counts:
        return Counts.load(self.path)

    def texts(self, terms: pa.Array) -> Iterator[Texts]:
        """`terms` are those of its counts."""
        for arrays in read_parts(self.texts_path):
            words = Words(*(arrays.pop(column.name) for column in fields(Words)))
            yield Texts(words, Coded(arrays.pop("coded"), arrays.pop("ends"), terms), **arrays)

    def content(self) -> Coded:
        """The posts whose pairs were counted, without stop words."""
        counts = self.counts()
        parts = [texts.coded.keep_posts(texts.paired) for texts in self.texts(counts.terms)]
        return Coded.joined(parts).without(counts.is_stop)


def count_bucket(bucket: Bucket, posts: Iterable[Posts], window: int, stop: StopWords) -> None:
    """Write a bucket's files. `posts` are passed over several times."""
    source = _Source(posts, stop, hold=bucket.posts <= _HELD_POSTS)
    terms, tokens = source.vocabulary
    copies = Copies(bucket.posts, tokens)
    for _, coded, _, _ in source:
        copies.add(coded)
    kinds = copies.kinds()
    del copies
    share = PAIRED_TOKENS / max(tokens, 1)
    uses, holders = np.zeros((2, len(terms)), np.int64)
    sample: list[Coded] = []
    speakers: list[np.ndarray] = []

    def counted() -> Iterator[dict[str, Any]]:
        nonlocal uses, holders
        done = 0
        for words, coded, key, account in source:
            copy, done = kinds[done : done + len(key)], done + len(key)
            uses += coded.keep_posts(copy < IDENTICAL).counts()
            originals = coded.keep_posts(copy == ORIGINAL)
            held = distinct_pairs(originals.post_of_token(), originals.tokens)[1]
            holders += np.bincount(held, minlength=len(terms))
            paired = (copy < IDENTICAL) & is_sampled(key, share)
            sample.append(coded.keep_posts(paired))
            speakers.append(account[paired])
            own = {"key": key, "account": account, "copy": copy, "paired": paired}
            yield vars(words) | {"coded": coded.tokens, "ends": coded.offsets} | own

    write_parts(bucket.texts_path, counted())
    is_stop = stop.among(terms, uses)
    content, account = (
        Coded.joined(sample).without(is_stop),
        account_numbers(np.concatenate(speakers)),
    )
    users = AccountCounts.of(content.tokens, np.repeat(account, content.lengths), len(terms))
    Counts(
        terms=terms,
        uses=uses,
        posts=holders,
        is_stop=is_stop,
        spread=users.accounts * (2 * users.busiest <= users.posts),
        pairs=count_pairs(content.tokens, content.offsets, len(terms), window),
        originals=int((kinds == ORIGINAL).sum()),
        accounts=int(account.max(initial=-1)) + 1,
        is_sampled=share < 1,
    ).save(bucket.path)


class _Source:
    """A bucket's words, terms, keys and accounts by part. A large one is read anew each time."""

    def __init__(self, posts: Iterable[Posts], stop: StopWords, hold: bool) -> None:
        self._posts, self._stop = posts, stop
        self._held = list(self._read()) if hold else None

    @cached_property
    def vocabulary(self) -> tuple[pa.Array, int]:
        """Its sorted terms, and its number of words."""
        terms, tokens = pa.array([], pa.string()), 0
        for words, _, _ in self._held or self._read():
            terms = pc.unique(pa.concat_arrays([terms, words.terms]))
            tokens += len(words.tokens)
        return terms.drop_null().sort(), tokens

    def __iter__(self) -> Iterator[tuple[Words, Coded, np.ndarray, np.ndarray]]:
        return iter(self._held_coded) if self._held else self._coded(self._read())

    @cached_property
    def _held_coded(self) -> list[tuple[Words, Coded, np.ndarray, np.ndarray]]:
        return list(self._coded(self._held or []))

    def _read(self) -> Iterator[tuple[Words, np.ndarray, np.ndarray]]:
        for posts in self._posts:
            yield posts.words().compact(), posts["key"], posts["account"]

    def _coded(
        self, parts: Iterable[tuple[Words, np.ndarray, np.ndarray]]
    ) -> Iterator[tuple[Words, Coded, np.ndarray, np.ndarray]]:
        for words, key, account in parts:
            coded = self._stop.without_phrases(words).coded(terms=self.vocabulary[0])
            yield words, coded, key, account
