"""The inner loop of `product.multiply`."""

import numba
import numpy as np

_FLOATS, _INTEGERS = (numba.types.Array(t, 1, "C", readonly=True) for t in (numba.f4, numba.i4))
_MATRIX = numba.types.Array(numba.f4, 2, "C", readonly=True)


@numba.njit(
    numba.void(_INTEGERS, _INTEGERS, _FLOATS, _MATRIX, numba.f4[:, ::1]),
    nogil=True,
    cache=True,
    fastmath=True,
)
def accumulate(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, dense: np.ndarray, out: np.ndarray
) -> None:
    # Four entries at a time: that overlaps their fetches and quarters the writes to `out`.
    for row in range(len(out)):
        total = out[row]
        at, end = starts[row], starts[row + 1]
        while at + 4 <= end:
            a, b = dense[columns[at]], dense[columns[at + 1]]
            c, d = dense[columns[at + 2]], dense[columns[at + 3]]
            wa, wb, wc, wd = values[at], values[at + 1], values[at + 2], values[at + 3]
            for k in range(len(total)):
                total[k] += wa * a[k] + wb * b[k] + wc * c[k] + wd * d[k]
            at += 4
        for rest in range(at, end):
            a, wa = dense[columns[rest]], values[rest]
            for k in range(len(total)):
                total[k] += wa * a[k]
