"""Working files of named arrays. They are mapped, not loaded, so a query reads only its part."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa


def write_arrays(path: Path, **arrays: np.ndarray | pa.Array) -> None:
    """Each array becomes the one list in a column of an Arrow file."""
    columns, shapes = {}, {}
    for name, array in arrays.items():
        if isinstance(array, np.ndarray):
            shapes[name] = " ".join(map(str, array.shape))
            array = pa.array(array.ravel())
        columns[name] = pa.LargeListArray.from_arrays([0, len(array)], array)
    table = pa.table(columns, metadata=shapes)
    with pa.ipc.new_file(str(path), table.schema) as writer:
        writer.write_table(table)


def read_arrays(path: Path) -> dict[str, Any]:
    """NumPy arrays come back as such, read-only; Arrow arrays stay Arrow."""
    batch = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)
    arrays = {name: batch[name].values for name in batch.schema.names}
    for key, shape in (batch.schema.metadata or {}).items():
        flat = arrays[key.decode()].to_numpy(zero_copy_only=False)
        arrays[key.decode()] = flat.reshape([int(size) for size in shape.split()])
    return arrays
