"""Deal dumps into the batches that one job reads, so that a new dump rereads no other."""

import os
from collections.abc import Mapping, Sequence
from hashlib import blake2b

from chatterscope.dumps.discover import Source

OWN_BATCH_BYTES = 4 << 20  # a smaller file takes less time to read than a job takes to start
_BATCH_BYTES, _BATCH_FILES = 16 << 20, 500
# Daily appends make slight batches, which are read again as one when there are too many.
_SLIGHT_BYTES, _SLIGHT_FILES, _MOST_SLIGHT = 2 << 20, 50, 8


def deal(
    sources: Sequence[Source], earlier: Mapping[str, Sequence[str]]
) -> dict[str, list[Source]]:
    """The `earlier` batches whose files are all still there stay. No result depends on them."""
    left = {source.path: source for source in sources}
    batches = [
        [left[path] for path in paths] for paths in earlier.values() if left.keys() >= {*paths}
    ]
    if sum(map(len, batches)) < len(left) and sum(map(_is_slight, batches)) >= _MOST_SLIGHT:
        batches = [batch for batch in batches if not _is_slight(batch)]
    dealt = {source.path for batch in batches for source in batch}
    shared: list[Source] = []
    for source in (source for source in sources if source.path not in dealt):
        if source.size >= OWN_BATCH_BYTES:
            batches.append([source])
            continue
        if not shared or len(shared) >= _BATCH_FILES or _size(shared) >= _BATCH_BYTES:
            batches.append(shared := [])
        shared.append(source)
    return {_name(batch): batch for batch in batches}


def _size(batch: Sequence[Source]) -> int:
    return sum(source.size for source in batch)


def _is_slight(batch: Sequence[Source]) -> bool:
    return len(batch) < _SLIGHT_FILES and _size(batch) < _SLIGHT_BYTES


def _name(batch: Sequence[Source]) -> str:
    return blake2b(b"\0".join(os.fsencode(one.path) for one in batch), digest_size=6).hexdigest()
