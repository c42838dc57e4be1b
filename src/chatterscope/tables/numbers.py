"""Numbers as people write them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from chatterscope.tables.rows import null_where

NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_MISSING = ["NA", "N/A", "n/a", "na", "NaN", "nan", "NULL", "null", "None", "<NA>", "\\N", "-"]
_RESPELLINGS = [
    (",", "."),
    ("[−–]", "-"),
    (r"[\s\x{a0}°]|[NE]$", ""),
    (r"^\((.*)\)$", r"-\1"),
    (r"^([\d.]+)[-SW]$", r"-\1"),
]


def without_missing(cells: pa.Array) -> pa.Array:
    """Null for the words that programs write for a missing value."""
    return null_where(cells, pc.is_in(cells, pa.array(_MISSING)))


def parse_numbers(cells: pa.Array) -> np.ndarray:
    """Floats, NaN where a cell holds none. A comma is a decimal mark, never a thousands mark."""
    try:
        numbers = pc.cast(cells, pa.float64())
    except pa.ArrowInvalid:
        cells = pc.utf8_normalize(cells, "NFKC")
        for pattern, replacement in _RESPELLINGS:
            cells = pc.replace_substring_regex(cells, pattern, replacement)
        unreadable = pc.invert(pc.match_substring_regex(cells, f"^{NUMBER}$"))
        numbers = pc.cast(null_where(cells, unreadable), pa.float64())
    return numbers.to_numpy(zero_copy_only=False, writable=True)
