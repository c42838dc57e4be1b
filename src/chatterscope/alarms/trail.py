"""Every bucket's snapshot on disk. An append takes again only those from the first change on."""

import json
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from chatterscope.alarms.snapshots import Snapshot
from chatterscope.embeddings.counts import Bucket

Trail = dict[str, str]  # each bucket's snapshot file, in time order


def follow(buckets: Sequence[Path], folder: Path, history: int, seed: int, version: str) -> Trail:
    """A snapshot's name digests all that led to it, so one that exists is up to date."""
    folder.mkdir(parents=True, exist_ok=True)
    trail: Trail = {}
    past: deque[Snapshot] = deque(maxlen=history)
    digest = json.dumps([history, seed, version])
    for path in buckets:
        stamp = digest, path.name, path.stat().st_size, path.stat().st_mtime_ns
        digest = xxh3_64_hexdigest(repr(stamp).encode())
        file = folder / f"{path.stem}.{digest}.arrow"
        if not file.exists():
            Snapshot.take(Bucket.load(path), list(past), seed).save(folder / ".partial")
            (folder / ".partial").rename(file)
        past.append(Snapshot.load(file))
        trail[path.stem] = file.name
    for file in folder.iterdir():
        if file.name not in trail.values():
            file.unlink()
    return trail


def walk(work: Path) -> Iterator[tuple[str, Bucket, Snapshot]]:
    """Each bucket's name, texts and snapshot, from a results folder's `work`."""
    for name, file in json.loads((work / "snapshots.json").read_bytes()).items():
        bucket = Bucket.load(work / "buckets" / f"{name}.arrow")
        yield name, bucket, Snapshot.load(work / "snapshots" / file)
