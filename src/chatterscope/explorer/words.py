"""The explorer's terms through time, and warnings for any watch list."""

from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import pandas as pd

from chatterscope.alarms.examples import example_texts
from chatterscope.alarms.levels import Bars
from chatterscope.alarms.outlook import ALARMS, TERMS, warn
from chatterscope.alarms.snapshots import Snapshot
from chatterscope.alarms.trail import walk
from chatterscope.alarms.watch import watch_terms
from chatterscope.embeddings.counts import Bucket
from chatterscope.embeddings.vectors import Vectors
from chatterscope.errors import UserError
from chatterscope.posts.buckets import BucketSize
from chatterscope.report.blocks import Block, Chart, Quotes, Series, Table
from chatterscope.report.sections import warnings

_NEIGHBOURS = _POSTS = 10


class Words:
    def __init__(self, results: Path, brief: dict[str, Any]) -> None:
        self.results, self.brief = results, brief

    @cached_property
    def vectors(self) -> Vectors:
        return Vectors.load(self.results / "embeddings")

    @cached_property
    def trail(self) -> list[tuple[str, Bucket, Snapshot]]:
        if not (self.results / "work" / "snapshots.json").exists():
            raise UserError("Build the `report` or the `warnings` target first.")
        return list(walk(self.results / "work"))

    def follow(self, text: str) -> list[Block]:
        vectors = self.vectors
        number = vectors.find(text)
        term, uses = vectors.terms[number], vectors.uses[:, number]
        rate = Series(term, vectors.buckets, (1e4 * uses / vectors.uses.sum(1)).round(2).tolist())
        rows = list(
            zip(vectors.buckets, uses.tolist(), vectors.company(number, _NEIGHBOURS), strict=True)
        )
        links = [_link(term, bucket) for bucket in vectors.buckets]
        return [
            Chart("", f"Use of “{term}”", [rate], y_label="Per 10,000 words", dates=True),
            Table("Its neighbours", ["bucket", "uses", "nearest terms"], rows, links=links),
        ]

    def warnings(self, entries: list[str]) -> list[Block]:
        watch = watch_terms(entries, self.brief["segment"])
        if not any(watch.values()):
            raise UserError("Give some watch terms, with commas between them.")
        bars = Bars(**{k: v for k, v in self.brief["warnings"].items() if k != "history"})
        outlook = warn(self.trail, watch, bars, BucketSize.parse(self.brief["bucket"]))
        alarms, volume = pd.DataFrame(outlook.alarms, columns=ALARMS), pd.DataFrame(outlook.volume)
        blocks = warnings.overview(alarms[::-1], volume, outlook.watch_posts, bars.min_history)
        if isinstance(blocks[0], Table):
            leads = [row for row in outlook.terms if row["status"] == "new"]
            leads.sort(key=lambda row: -row["story"])
            blocks[0].links = [_link(row["term"], row["bucket"], row["examples"]) for row in leads]
        terms = pd.DataFrame(outlook.terms, columns=[*TERMS, "examples"])
        for table, rows in warnings.term_tables(terms):
            table.links = [_link(row.term, row.bucket, row.examples) for row in rows.itertuples()]
            blocks.append(table)
        return blocks

    def posts(self, term: str, name: str, first: list[int]) -> list[Block]:
        buckets = {path.stem: path for path in self.results.glob("work/buckets/*.arrow")}
        if name not in buckets:
            raise UserError(f"There is no bucket {name}.")
        bucket = Bucket.load(buckets[name])
        texts = bucket.posts.posts_with([bucket.posts.numbers([term])])
        rows = [row for row in first if row in bucket.rows[texts]]
        rows = [*dict.fromkeys(rows + bucket.rows_by_different_accounts(texts, _POSTS))]
        [quotes] = example_texts(self.results / "posts", bucket, [rows[:_POSTS]])
        return [Quotes(f"Posts with “{term}”, {name}", quotes) if quotes else "There are none."]


def _link(term: str, bucket: str, first: list[int] | None = None) -> str:
    return f"term-posts?{urlencode({'term': term, 'bucket': bucket, 'first': first or []}, True)}"
