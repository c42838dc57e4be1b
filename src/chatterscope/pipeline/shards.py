"""Cut the work on a store into jobs, by the shards that its catalog lists."""

from collections.abc import Sequence

from chatterscope.posts.buckets import ALWAYS, BucketSize, Span
from chatterscope.posts.paths import shard_days, shard_span


def during(shards: Sequence[str], span: Span) -> list[str]:
    return [shard for shard in shards if shard_span(shard).meets(span)]


def export_jobs(shards: Sequence[str]) -> dict[str, list[str]]:
    """A job writes a shard of whole months, or one month from all its shards."""
    jobs: dict[str, list[str]] = {}
    for shard in shards:
        first, last = shard_days(shard)
        jobs.setdefault(f"{first:%Y%m}-{last:%Y%m}", []).append(shard)
    return jobs


def counting_jobs(shards: Sequence[str], size: BucketSize, corpus: Span) -> dict[str, Span]:
    """Each shard's job takes the buckets that reach it first, and follows the last to its end."""
    jobs, start = {}, ALWAYS.start
    for shard in during(shards, corpus):
        end = size.span(size.at(shard_span(shard).end - 1)).end
        if (span := Span(start, end).within(corpus)).start < span.end:
            jobs[shard], start = span, end
    return jobs
