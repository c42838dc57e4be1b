"""The sparse-times-dense product in which the solvers spend their time."""

import numpy as np
from scipy import sparse

_WORTH_COMPILED_CODE = 300_000  # entries; for fewer, loading it takes longer than it saves


def multiply(matrix: sparse.csr_array, dense: np.ndarray, rows: slice | None = None) -> np.ndarray:
    """`matrix[rows] @ dense` in float32. It releases the GIL, so threads can share the rows."""
    first, last, _ = (rows or slice(None)).indices(matrix.shape[0])
    dense = np.ascontiguousarray(dense, np.float32)
    if matrix.nnz < _WORTH_COMPILED_CODE:
        return (matrix[rows] if last - first < matrix.shape[0] else matrix) @ dense
    from chatterscope.embeddings.compiled_product import accumulate

    product = np.zeros((last - first, dense.shape[1]), np.float32)
    accumulate(matrix.indptr[first : last + 1], matrix.indices, matrix.data, dense, product)
    return product
