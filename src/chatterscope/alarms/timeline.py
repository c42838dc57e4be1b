"""Every bucket with its snapshot. An append takes only the snapshots from the first change on."""

import json
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from chatterscope.alarms.snapshots import Past, Snapshot
from chatterscope.embeddings.counts import Bucket


@dataclass(frozen=True)
class Step:
    bucket: Bucket
    path: Path  # of its snapshot; the name holds a digest of all that led to it


def plan_steps(buckets: Sequence[Bucket], folder: Path, version: str) -> list[Step]:
    steps, digest = [], version
    for bucket in buckets:
        digest = xxh3_64_hexdigest(f"{digest} {bucket.path.name}".encode())
        steps.append(Step(bucket, folder / f"{bucket.name}.{digest}.arrow"))
    return steps


def take_snapshots(
    steps: Sequence[Step],
    first: int,
    draft: Callable[[Path], Path],
    history: int,
    window: int,
    seed: int,
) -> None:
    """Those before `first` exist. Each of the others is saved where `draft` says."""
    earlier = steps[max(first - history, 0) : first] if first < len(steps) else []
    past = deque((Past.of(step.bucket.counts()) for step in earlier), history)
    last = Snapshot.load(earlier[-1].path) if earlier else None
    for step in steps[first:]:
        counts = step.bucket.counts()
        last = Snapshot.take(step.bucket, counts, past, last, window, seed)
        last.save(draft(step.path))
        past.append(Past.of(counts))


def write_timeline(path: Path, steps: Sequence[Step]) -> None:
    rows = (
        [s.bucket.name, s.bucket.posts, "/".join(s.bucket.path.parts[-3:]), s.path.name]
        for s in steps
    )
    path.write_text(json.dumps(list(rows)))


def read_timeline(path: Path) -> list[Step]:
    folder, work = path.parents[0], path.parents[1]
    return [
        Step(Bucket(name, posts, work / counts), folder / snapshot)
        for name, posts, counts, snapshot in json.loads(path.read_bytes())
    ]
