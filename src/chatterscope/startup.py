"""Process-wide settings that make jobs and commands quicker."""

import os
import sys

# NumPy's AVX-512 sort is six times slower than its AVX2 sort on AMD's Zen 4, and counting is
# mostly sorting. Without AVX-512, a cluster's old and new nodes also round alike.
FAST_SORTS = {"NPY_DISABLE_CPU_FEATURES": "X86_V4,AVX512_ICL,AVX512_SPR"}
# Jobs start their own threads, so that results do not depend on how BLAS splits its sums.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
# NumPy's and Arrow's allocators keep freed arrays for the next, as fresh pages are slow to get.
_REUSE_MEMORY = {
    "GLIBC_TUNABLES": f"glibc.malloc.mmap_threshold={32 << 20}:"
    f"glibc.malloc.trim_threshold={256 << 20}:glibc.malloc.top_pad={16 << 20}:"
    "glibc.malloc.hugetlb=1",
    "MIMALLOC_PURGE_DELAY": "2000",
}
JOB_ENVIRONMENT = FAST_SORTS | _ONE_THREAD | _REUSE_MEMORY | {"PYTHONUTF8": "1"}


def prefer_fast_sorts() -> None:
    """Has an effect only before NumPy is imported."""
    os.environ.update(FAST_SORTS | dict(os.environ))


class _HidePandas:
    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def keep_pandas_unloaded() -> None:
    """Arrow imports pandas just to ask if a list is a Series, which doubles a small job's time.

    Let it ask once while pandas is hidden. It keeps that answer until pandas is really needed.
    """
    if "pyarrow" in sys.modules and "pandas" not in sys.modules:
        sys.meta_path.insert(0, _HidePandas())
        try:
            sys.modules["pyarrow"].array([0])
        finally:
            del sys.meta_path[0]
