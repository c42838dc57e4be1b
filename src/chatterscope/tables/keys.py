"""Counting by sorting integer keys, which is how every stage counts."""

import numpy as np

_LOW = 2**32 - 1


def pack(high: np.ndarray, low: np.ndarray) -> np.ndarray:
    """One key for each pair of numbers under 2³¹. Keys sort by `high`, then by `low`."""
    return high.astype(np.int64) << 32 | low


def unpack(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys >> 32, keys & _LOW


def distinct_pairs(high: np.ndarray, low: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return unpack(distinct(pack(high, low)))


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts."""
    new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=new[1:])
    return np.flatnonzero(new)


def run_lengths(starts: np.ndarray, total: int) -> np.ndarray:
    lengths = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=lengths[:-1])
    lengths[-1:] = total - starts[-1:]
    return lengths


def runs(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`starts[0], starts[0] + 1, ...` for `lengths[0]` numbers, and so on for each run."""
    places = np.repeat(starts - (np.cumsum(lengths, dtype=starts.dtype) - lengths), lengths)
    places += np.arange(len(places), dtype=places.dtype)
    return places


def tally(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, and their counts. May sort `keys` in place."""
    if keys.itemsize > 4 and len(keys) and keys.min() >= 0 and keys.max() < 2**32:
        narrow, counts = tally(keys.astype(np.uint32))  # which sorts twice as fast
        return narrow.astype(keys.dtype), counts
    keys.sort()
    starts = run_starts(keys)
    return keys[starts], run_lengths(starts, len(keys))


def distinct(keys: np.ndarray) -> np.ndarray:
    """The distinct keys in order: on integers, several times faster than `np.unique`."""
    keys = np.sort(keys)
    return keys[run_starts(keys)]
