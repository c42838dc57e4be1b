"""Save generated posts as the dumps and label files that users hold."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from isal import igzip

from chatterscope.tables.export import write_rows


def write_csv(path: Path, chunks: Iterable[pa.Table]) -> None:
    """Gzipped CSV with ordinary headers."""
    with igzip.IGzipFile(path, "wb", mtime=0) as file:
        for number, posts in enumerate(chunks):
            posts = posts.select(["id", "time", "user", "text", "lat", "lon"])
            posts = posts.rename_columns({"time": "created_at"})
            pyarrow.csv.write_csv(posts, file, pyarrow.csv.WriteOptions(include_header=not number))


def write_tweets(
    path: Path, chunks: Iterable[pa.Table], extra: Mapping[str, Any] | None = None
) -> None:
    """Gzipped Twitter v1.1 lines, with reposts, duplicates and notices among the posts."""
    with igzip.IGzipFile(path, "wb", mtime=0) as file:
        for posts in chunks:
            stamps = pc.strftime(posts["time"], "%a %b %d %H:%M:%S +0000 %Y")
            posts = posts.drop_columns("time").append_column("created_at", stamps)
            for batch in posts.to_batches(10_000):
                records: list[Any] = []
                for number, post in enumerate(batch.to_pylist()):
                    records.append(tweet := _tweet(post, extra or {}))
                    if number % 20 == 0:
                        text = f"RT @{post['user']}: {post['text']}"[:140]
                        changes = {"id_str": f"2{post['id'][1:]}", "text": text}
                        records.append(tweet | changes | {"retweeted_status": tweet})
                    if number % 200 == 0:
                        records += [tweet, {"limit": {"track": number}}]
                file.write(msgspec.json.Encoder().encode_lines(records))


def write_labels(path: Path, chunks: Iterable[pa.Table], every: int = 3) -> None:
    """The planted label of some of the posts that hold the incident's keyword."""
    posts = pa.concat_tables(chunk.select(["id", "label"]).drop_null() for chunk in chunks)
    write_rows(path, ["id", "label"], [row.values() for row in posts.to_pylist()[::every]])


def _tweet(post: dict[str, Any], extra: Mapping[str, Any]) -> dict[str, Any]:
    point = post["lat"] and {"type": "Point", "coordinates": [post["lon"], post["lat"]]}
    account = post["user"].rpartition("_")[2]
    return {
        **extra,
        "created_at": post["created_at"],
        "id_str": post["id"],
        "text": post["text"],
        "user": {**extra.get("user", {}), "id_str": f"9{account}", "screen_name": post["user"]},
        "coordinates": point,
        "lang": "en",
    }
