"""Which device `auto` means on this machine."""

import ctypes
import logging
import sysconfig
from pathlib import Path
from typing import Literal

from punwright.errors import SetupError
from punwright.settings import Device

Resolved = Literal["cpu", "cuda"]

log = logging.getLogger(__name__)


def resolve_device(wanted: Device) -> Resolved:
    if wanted == "cpu":
        return "cpu"
    # Without a driver there is no need to spend seconds importing torch.
    if _loads("libcuda.so.1"):
        import torch

        if torch.cuda.is_available():
            return "cuda"
    if wanted == "cuda":
        raise SetupError("PUNWRIGHT_DEVICE is cuda, but torch finds no CUDA device here")
    return "cpu"


def resolve_generation_device(wanted: Device) -> Resolved:
    """CTranslate2 needs cuBLAS 12 and looks for it only on first use; torch brings version 13."""
    if resolve_device(wanted) == "cpu":
        return "cpu"
    from_wheel = Path(sysconfig.get_path("purelib"), "nvidia/cublas/lib/libcublas.so.12")
    if _loads(from_wheel.name) or _loads(str(from_wheel)):
        return "cuda"
    advice = "generating on CUDA needs cuBLAS 12: pip install 'punwright[cuda]'"
    if wanted == "cuda":
        raise SetupError(advice)
    log.warning("Generating on the CPU, because %s", advice)
    return "cpu"


def compute_type(device: Resolved, *, overflows_float16: bool = False) -> str:
    """CTranslate2's name for the precision to run in."""
    if device == "cpu":
        return "int8"
    return "bfloat16" if overflows_float16 else "float16"


def generation_threads(device: Resolved, cores: int) -> dict[str, int]:
    """CTranslate2's options for two batches at a time on a CPU, each on half of the cores."""
    batches = min(cores, 2) if device == "cpu" else 1
    return {"inter_threads": batches, "intra_threads": cores // batches}


def has_vnni() -> bool:
    flags = Path("/proc/cpuinfo")
    return flags.exists() and "_vnni" in flags.read_text()


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True
