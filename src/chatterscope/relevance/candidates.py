"""Find a topic's candidates: posts that hold a keyword, from accounts that are not news."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.posts.buckets import Span
from chatterscope.posts.coded import Coded, positions
from chatterscope.posts.matcher import Matcher
from chatterscope.posts.stop_words import StopWords
from chatterscope.posts.store import Posts, Store, is_among, is_sampled
from chatterscope.posts.text import fold_all
from chatterscope.posts.words import Words
from chatterscope.settings import Topic
from chatterscope.tables.rows import flags

SAMPLED_CANDIDATES = 100_000  # that filters learn their vocabulary from, and ask labels among


class Candidates:
    """Each pass over them reads the store again, a shard at a time."""

    def __init__(self, store: Store, span: Span, topic: Topic) -> None:
        self._store, self._span, self._keep_news = store, span, topic.keep_news
        keywords = Matcher.checked(topic.keywords)
        self._marks: list[np.ndarray] = []  # by shard, a bit for each post
        self.count = self.news_removed = 0
        for posts in store.scan(span):
            hit = keywords.posts(posts.words()) if len(keywords) else np.ones(len(posts), bool)
            news = hit & self._is_news(posts)
            self._marks.append(np.packbits(hit & ~news))
            self.count += int(hit.sum() - news.sum())
            self.news_removed += int(news.sum())

    def __iter__(self) -> Iterator[Posts]:
        for posts, marks in zip(self._store.scan(self._span), self._marks, strict=True):
            if marks.any():
                yield posts.keep(np.unpackbits(marks, count=len(posts)).view(bool))

    def with_ids(self, ids: Sequence[str]) -> pd.DataFrame:
        """All the store's posts with these ids, whether or not they are candidates."""
        wanted, frames = pa.array(ids, pa.string()), [_frame(None).assign(news=False)]
        for posts in self._store.scan() if len(ids) else ():
            if len(posts := posts.keep(flags(pc.is_in(posts.texts("id"), wanted)))):
                frames.append(_frame(posts).assign(news=self._is_news(posts)))
        found = pd.concat(frames, ignore_index=True)
        seconds = found["time"].to_numpy().astype(np.int64)
        return found.assign(in_period=(seconds >= self._span.start) & (seconds < self._span.end))

    def sample(self, keys: np.ndarray, tidier: "Tidier") -> tuple[pd.DataFrame, list[Coded]]:
        """The candidates with these keys, and some others. With their terms, shard by shard."""
        share, frames, coded = SAMPLED_CANDIDATES / max(self.count, 1), [_frame(None)], []
        for posts in self:
            posts = posts.keep(is_sampled(posts["key"], share) | is_among(posts["key"], keys))
            frames.append(_frame(posts))
            coded.append(tidier.terms(posts.words()))
        return pd.concat(frames, ignore_index=True), coded

    def _is_news(self, posts: Posts) -> np.ndarray:
        return posts["news"] & (not self._keep_news)


class Tidier:
    """Takes from posts what filters must not learn from. Suffixes stay, as they carry meaning."""

    def __init__(self, place_names: Sequence[str], stop_words: Sequence[str] | None) -> None:
        self._places = Matcher.checked(place_names)
        self.stop = StopWords(stop_words, keep_negations=True)

    def terms(self, words: Words) -> Coded:
        return self.stop.without_phrases(self._places.without(words)).coded()

    def folded(self, posts: Coded) -> Coded:
        """Several spellings become one term."""
        spellings = fold_all(posts.terms)
        terms = pc.unique(spellings).sort()
        return Coded(positions(spellings, terms)[posts.tokens], posts.offsets, terms)

    def folded_with_stop_words(self, posts: Coded) -> tuple[Coded, np.ndarray]:
        stop = fold_all(posts.terms.filter(self.stop.among(posts.terms, posts.counts())))
        folded = self.folded(posts)
        return folded, positions(folded.terms, stop) >= 0


def _frame(posts: Posts | None) -> pd.DataFrame:
    """`key, time, id, text`."""
    key, time = (posts["key"], posts["time"]) if posts else ([], [])
    texts: dict[str, list[str]] = {
        n: posts.texts(n).to_pylist() if posts else [] for n in ("id", "text")
    }
    facts = {"key": np.array(key, np.uint64), "time": np.array(time, "datetime64[s]")}
    return pd.DataFrame(facts | {n: pd.array(cells, "str") for n, cells in texts.items()})
