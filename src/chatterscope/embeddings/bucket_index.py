"""Which buckets a counting job holds, and the index in which it lists them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from xxhash import xxh3_64

from chatterscope.embeddings.counts import Bucket
from chatterscope.errors import UserError
from chatterscope.posts.buckets import BucketSize
from chatterscope.posts.paths import shard_slice, shard_span
from chatterscope.posts.store import Posts
from chatterscope.space.located import Selection


def buckets_in(
    selection: Selection, size: BucketSize, folder: Path, version: str
) -> Iterator[tuple[Bucket, Iterable[Posts]]]:
    """Each bucket with its posts. Its files in `folder` are named by those posts and `version`."""
    seen = set()
    for posts in selection:
        shard = posts.shard.path.stem
        for number, part in posts.by_bucket(size):
            if number in seen:
                continue
            seen.add(number)
            span = size.span(number).within(selection.span)
            is_whole = span.within(shard_span(shard)) == span and shard_slice(shard)[1] == 1
            parts: Iterable[Posts] = [part] if is_whole else selection.during(span)
            digest, count, name = xxh3_64(version.encode()), 0, size.name(number)
            for some in parts:
                some.update_digest(digest)
                count += len(some)
            yield Bucket(name, count, folder / f"{name}.{digest.hexdigest()}.arrow"), parts


def write_index(path: Path, buckets: Sequence[Bucket]) -> None:
    path.write_text(json.dumps([[b.name, b.posts, b.path.name] for b in buckets]))


def read_indexes(paths: Iterable[Path]) -> list[Bucket]:
    """In time order."""
    buckets = [
        Bucket(name, posts, path.with_name(file))
        for path in paths
        for name, posts, file in json.loads(path.read_bytes())
    ]
    return sorted(buckets, key=lambda bucket: bucket.name)


def read_corpus(paths: Iterable[Path]) -> list[Bucket]:
    """The buckets of all the counting jobs."""
    if buckets := read_indexes(paths):
        return buckets
    raise UserError("corpus: no post falls within its area and dates.")
