"""What glibc does with freed memory. Other C libraries are left to themselves."""

import ctypes
import platform

_MMAP_THRESHOLD, _TRIM_THRESHOLD = -3, -1
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def keep_freed_memory() -> None:
    """Each large tensor would go back to the system, and faulting it in again is slow."""
    if _GLIBC:
        for setting in (_MMAP_THRESHOLD, _TRIM_THRESHOLD):
            _GLIBC.mallopt(setting, 2**30)


def return_freed_memory() -> None:
    """Loading a model or running a large batch leaves hundreds of megabytes of holes."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
