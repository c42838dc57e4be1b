"""The explorer's terms through time, and warnings for any watch list."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlencode

import pandas as pd
from msgspec.structs import asdict

from chatterscope.alarms.findings import findings
from chatterscope.alarms.judging import Judge
from chatterscope.alarms.tables import WarningTables, by_story
from chatterscope.alarms.timeline import read_timeline
from chatterscope.dumps.coverage import corpus_until
from chatterscope.embeddings.vectors import Vectors
from chatterscope.errors import UserError
from chatterscope.posts import paths
from chatterscope.posts.buckets import ALWAYS, Span
from chatterscope.posts.matcher import Matcher, Term
from chatterscope.posts.store import Posts, Store, texts_by_different_accounts
from chatterscope.report.blocks import Block, Chart, Quotes, Series, Table
from chatterscope.report.sections import warnings
from chatterscope.settings import Settings
from chatterscope.space.located import Selection

_NEIGHBOURS = _POSTS = 10


class WordsInTime:
    """Counts and examples come from the store as it is now, never by a post's position."""

    def __init__(self, results: Path, settings: Settings) -> None:
        self.results, self.settings, self.size = results, settings, settings.buckets

    def follow(self, text: str) -> list[Block]:
        term, every, saying = Term.parse(text).checked(), Counter[str](), Counter[str]()
        corpus, matcher = self._corpus(), Matcher([term])
        for posts in corpus:
            for counts, some in (
                (every, posts),
                (saying, posts.keep(matcher.posts(posts.words()))),
            ):
                counts.update(
                    {self.size.name(n): len(part) for n, part in some.by_bucket(self.size)}
                )
        buckets = sorted(every)
        rate = Series(text, buckets, [round(100 * saying[b] / every[b], 3) for b in buckets])
        blocks: list[Block] = [
            f"{saying.total():,} post(s) hold {term.quoted}.",
            Chart("", f"Use of “{text}”", [rate], y_label="% of posts", dates=True),
        ]
        company: dict[str, str] = {}
        try:
            vectors = Vectors.load(self.results / "embeddings")
            nearest = vectors.company(vectors.find(text), _NEIGHBOURS)
            company = dict(zip(vectors.buckets, nearest, strict=True))
            blocks += filter(None, [vectors.lookup_note(text)])
        except UserError as error:
            blocks.append(str(error))
        rows = [(bucket, saying[bucket], company.get(bucket, "")) for bucket in buckets]
        links = [_link(text, bucket) for bucket in buckets]
        return [
            *blocks,
            Table("By bucket", ["bucket", "posts", "nearest terms"], rows, links=links),
        ]

    def warnings(self, entries: list[str]) -> list[Block]:
        judge = Judge(entries, self.settings.warnings, self.size)
        if not any(term.words for term in judge.typed):
            raise UserError("Give some watch terms, with commas between them.")
        if not (self.results / paths.SNAPSHOTS).exists():
            raise UserError("Build the `report` or the `warnings` target first.")
        judgements = judge.judge(read_timeline(self.results / paths.SNAPSHOTS))
        tables = WarningTables.of(judgements, judge, corpus_until(self.results))
        alarms = pd.DataFrame(tables.alarms)
        blocks: list[Block] = [*findings(tables, self.size, 1).sentences[len(alarms) :]]
        if len(alarms):
            leads = [rows[0] for _, rows in sorted(by_story(tables.terms).items(), reverse=True)]
            blocks.insert(0, table := warnings.alarm_table(alarms))
            table.links = [_link(row.term, row.bucket) for row in leads]
        blocks += warnings.overview(alarms, pd.DataFrame(tables.volume), tables.watch_posts)
        for table, rows in warnings.term_tables(pd.DataFrame(map(asdict, tables.terms))):
            table.links = [_link(row.term, row.bucket) for row in rows.itertuples()]
            blocks.append(table)
        return blocks

    def posts(self, term: str, bucket: str) -> list[Block]:
        try:
            span = self.size.span(self.size.named(bucket))
        except (ValueError, OverflowError):
            raise UserError(f"There is no bucket {bucket}.") from None
        quotes = texts_by_different_accounts(self._saying(term, span), _POSTS)
        return [Quotes(f"Posts with “{term}”, {bucket}", quotes) if quotes else "There are none."]

    def _saying(self, term: str, span: Span = ALWAYS) -> Iterator[Posts]:
        matcher = Matcher([term])
        return (posts.keep(matcher.posts(posts.words())) for posts in self._corpus().during(span))

    def _corpus(self) -> Selection:
        settings, store = self.settings, Store.open(self.results)
        return Selection.of(
            store, settings.timezone, settings.area_of(settings.corpus), settings.corpus
        )


def _link(term: str, bucket: str) -> str:
    return f"term-posts?{urlencode({'term': term, 'bucket': bucket})}"
