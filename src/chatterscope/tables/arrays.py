"""Working files of named arrays. They are mapped, not loaded, so a query reads only its part."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

Arrays = Mapping[str, np.ndarray | pa.Array]


def write_arrays(path: Path, **arrays: np.ndarray | pa.Array) -> None:
    write_parts(path, [arrays])


def write_parts(path: Path, parts: Iterable[Arrays]) -> None:
    """Each array becomes the one list in a column. All parts have the same names and types."""
    with ExitStack() as stack:
        writer = None
        for arrays in parts:
            columns, shapes = {}, {}
            for name, array in arrays.items():
                if isinstance(array, np.ndarray):
                    shapes[name] = " ".join(map(str, array.shape))
                    array = pa.array(array.ravel())
                ends = pa.array(np.array([0, len(array)], np.int64))
                columns[name] = pa.LargeListArray.from_arrays(ends, array)
            batch = pa.record_batch(columns)
            writer = writer or stack.enter_context(pa.ipc.new_file(str(path), batch.schema))
            writer.write_batch(batch, custom_metadata=shapes)


def read_arrays(path: Path) -> dict[str, Any]:
    """NumPy arrays come back as such, read-only; Arrow arrays stay Arrow."""
    return next(read_parts(path))


def read_parts(path: Path) -> Iterator[dict[str, Any]]:
    """Each part is mapped anew, so that the memory of the one before is given back."""
    number, count = 0, 1
    while number < count:
        file = pa.ipc.open_file(pa.memory_map(str(path)))
        batch, shapes = file.get_batch_with_custom_metadata(number)
        arrays = dict(zip(batch.schema.names, (c.values for c in batch.columns), strict=True))
        for key, shape in (shapes or batch.schema.metadata or {}).items():  # or format version 1's
            flat = arrays[key.decode()].to_numpy(zero_copy_only=False)
            arrays[key.decode()] = flat.reshape([int(size) for size in shape.split()])
        yield arrays
        number, count = number + 1, file.num_record_batches
