"""The post store: shards of posts in time order, each post under a key that never changes.

A shard is three files with the same rows: its facts, which are numbers; its texts; and its words.
What later stages learn about a post is kept apart, under its key.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64

from chatterscope.errors import UserError
from chatterscope.posts import paths
from chatterscope.posts.buckets import ALWAYS, BucketSize, Span
from chatterscope.posts.words import Words
from chatterscope.tables.arrays import read_arrays, write_arrays

# The columns of `posts/{month}.parquet`. Those of `keep_columns` follow.
SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "time": pa.timestamp("ms", "UTC"),
        "author": pa.string(),  # pseudonym of the account's id, or else of its handle
        "handle": pa.string(),  # pseudonym of its handle, which is all that some mentions give
        "news": pa.bool_(),
        "text": pa.string(),
        "tokens": pa.list_(pa.dictionary(pa.int32(), pa.string())),
        "lang": pa.string(),
        "lat": pa.float64(),
        "lon": pa.float64(),
        "box": pa.list_(pa.float64()),  # west, south, east, north of the tagged place
        "ties": pa.list_(pa.string()),  # pseudonyms of the accounts mentioned or replied to
        "key": pa.uint64(),
    }
)
EXTRA = "extra:"  # starts the name of a kept column
PLATFORM_ID_LENGTH = 12  # a shorter id may be a row number that another dump uses too
FACTS = ("key", "time", "account", "news", "lat", "lon")


def write_shard(facts: Path, texts: Path, words: Path, posts: pa.Table, segment: bool) -> None:
    """`posts` are in time order, and have every column of `SCHEMA` but `tokens`."""
    keys = posts["key"].to_numpy()
    write_arrays(
        facts,
        key=keys,
        time=posts["time"].cast(pa.int64()).to_numpy() // 1000,
        account=_accounts(posts["author"].combine_chunks(), keys),
        **{name: posts[name].to_numpy() for name in ("news", "lat", "lon")},
    )
    rest = posts.drop_columns([name for name in FACTS if name in posts.column_names])
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with pa.ipc.new_file(str(texts), rest.schema, options=options) as writer:
        writer.write_table(rest)
    spelt = Words.of(posts["text"].combine_chunks(), posts["lang"].combine_chunks(), segment)
    write_arrays(words, **vars(spelt))


class Shard:
    """Reads each of its parts when it is first asked for, and holds it for as long as it lives."""

    def __init__(self, path: Path) -> None:
        self.path, self.facts = path, read_arrays(path)
        self._texts: dict[str, pa.Array] = {}

    @cached_property
    def words(self) -> Words:
        return Words(**read_arrays(paths.beside(self.path, "words")))

    @cached_property
    def text_columns(self) -> list[str]:
        return pa.ipc.open_file(str(paths.beside(self.path, "texts"))).schema.names

    def texts(self, name: str) -> pa.Array:
        if name not in self._texts:
            wanted = [self.text_columns.index(name)]
            options = pa.ipc.IpcReadOptions(included_fields=wanted, use_threads=False)
            with pa.OSFile(str(paths.beside(self.path, "texts"))) as file:
                column = pa.ipc.open_file(file, options=options).read_all()[name]
            self._texts[name] = (
                column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
            )
        return self._texts[name]


@dataclass(frozen=True)
class Posts:
    """Some of one shard's posts, in time order."""

    shard: Shard
    rows: slice | np.ndarray

    def __len__(self) -> int:
        return self.rows.stop - self.rows.start if isinstance(self.rows, slice) else len(self.rows)

    def __getitem__(self, fact: str) -> np.ndarray:
        """One of `FACTS`. `time` is in seconds, and `lat` and `lon` are NaN without a point.

        `account` is 64 random bits, and a post without an author is an account of its own.
        """
        return self.shard.facts[fact][self.rows]

    def texts(self, name: str) -> pa.Array:
        """Any other column of `SCHEMA` but `tokens`, or a kept one."""
        column = self.shard.texts(name)
        return column[self.rows] if isinstance(self.rows, slice) else column.take(self.rows)

    def words(self) -> Words:
        words = self.shard.words
        return words if len(self) == len(words) else words.keep_posts(self.rows)

    def keep(self, keep: np.ndarray) -> "Posts":
        """`keep` is a mask, or places in order."""
        places = np.flatnonzero(keep) if keep.dtype == bool else keep
        if len(places) == len(self):
            return self
        if isinstance(self.rows, slice):
            return Posts(self.shard, places + self.rows.start)
        return Posts(self.shard, self.rows[places])

    def sample(self, share: float) -> "Posts":
        """The same posts are chosen whichever shard holds them, and whatever else it holds."""
        return self if share >= 1 else self.keep(is_sampled(self["key"], share))

    def part(self, first: int, count: int) -> "Posts":
        if isinstance(self.rows, slice):
            start = self.rows.start + first
            return Posts(self.shard, slice(start, min(start + count, self.rows.stop)))
        return Posts(self.shard, self.rows[first : first + count])

    def during(self, span: Span) -> "Posts":
        first, last = np.searchsorted(self["time"], span).tolist()
        return self.part(first, max(last - first, 0))

    def by_bucket(self, size: BucketSize) -> Iterator[tuple[int, "Posts"]]:
        """Each bucket that has posts: its number, and those posts."""
        time, first = self["time"], 0
        while first < len(time):
            number = size.at(int(time[first]))
            count = max(int(np.searchsorted(time, size.span(number).end)) - first, 1)
            yield number, self.part(first, count)
            first += count

    def update_digest(self, digest: "xxh3_64") -> None:
        """Add all that decides the posts' words, their accounts and their quotations."""
        digest.update(np.ascontiguousarray([self["key"], self["account"]]).data)
        for name in ("text", "lang"):
            cells = pa.ListArray.from_arrays([0, len(self)], self.texts(name).fill_null(""))
            digest.update(pc.binary_join(cells, "\0")[0].as_buffer())


@dataclass(frozen=True)
class Store:
    shards: Sequence[Path]  # their facts, in time order

    @classmethod
    def open(cls, results: Path) -> "Store":
        """The store as the last run left it."""
        try:
            names = json.loads((results / paths.CATALOG).read_bytes())["shards"]
        except (FileNotFoundError, KeyError):
            raise UserError(f"{results} holds no posts: run the workflow first.") from None
        return cls([results / paths.SHARD.format(shard=name) for name in names])

    def during(self, span: Span) -> list[Path]:
        return [path for path in self.shards if paths.shard_span(path.stem).meets(span)]

    def scan(self, span: Span = ALWAYS) -> Iterator[Posts]:
        """The posts of a period, a shard at a time."""
        for shard in map(Shard, self.during(span)):
            if len(posts := Posts(shard, slice(0, len(shard.facts["key"]))).during(span)):
                yield posts

    def texts_of(self, keys: np.ndarray, span: Span = ALWAYS) -> dict[int, str]:
        """The texts of those of these posts that the store holds."""
        found: dict[int, str] = {}
        for posts in self.scan(span) if len(keys) else ():
            if len(posts := posts.keep(is_among(posts["key"], keys))):
                found.update(
                    zip(posts["key"].tolist(), posts.texts("text").to_pylist(), strict=True)
                )
        return found


def is_among(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return np.asarray(pc.is_in(pa.array(keys), pa.array(wanted, pa.uint64())))


def is_sampled(keys: np.ndarray, share: float) -> np.ndarray:
    return keys >> np.uint64(32) < share * 2**32


def texts_by_different_accounts(parts: Iterable[Posts], count: int) -> list[str]:
    """The first post of each of the first few accounts."""
    texts: dict[int, str] = {}
    for posts in parts:
        posts = posts.keep(np.sort(np.unique(posts["account"], return_index=True)[1])[: 2 * count])
        if len(posts):
            found = zip(posts["account"].tolist(), posts.texts("text").to_pylist(), strict=True)
            texts = texts | {account: text for account, text in found if account not in texts}
        if len(texts) >= count:
            break
    return list(texts.values())[:count]


def account_numbers(accounts: np.ndarray) -> np.ndarray:
    """Number accounts by first appearance, so that no result depends on the pseudonym key."""
    return pc.dictionary_encode(pa.array(accounts)).indices.to_numpy()


def joined(parts: Iterable[Posts], *facts: str) -> list[np.ndarray]:
    """Some facts of posts that are few enough to hold at once."""
    columns: list[Any] = [[np.array(posts[fact]) for fact in facts] for posts in parts]
    none = [np.zeros(0, np.uint64 if fact in ("key", "account") else np.int8) for fact in facts]
    return [np.concatenate(column) for column in zip(none, *columns, strict=True)]


def _accounts(authors: pa.Array, keys: np.ndarray) -> np.ndarray:
    coded = pc.dictionary_encode(authors)
    digits = "".join(pc.utf8_slice_codeunits(coded.dictionary, 1).to_pylist())
    numbers = np.frombuffer(bytes.fromhex(digits + "0" * 16), ">u8").astype(np.uint64)
    place = coded.indices.fill_null(-1).to_numpy()
    return np.where(place >= 0, numbers[place], keys)
