"""Named arrays in a folder, opened without reading them into memory."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array = NDArray[Any]
Arrays = Mapping[str, Array]
_SPARSE_PARTS = ("values", "columns", "starts", "shape")


def save_arrays(folder: Path, arrays: Arrays) -> None:
    folder.mkdir(parents=True)
    for name, array in arrays.items():
        np.save(folder / name, array, allow_pickle=False)


def load_arrays(folder: Path) -> Arrays:
    # A plain view: every slice of a np.memmap would pay for its bookkeeping.
    return {path.stem: np.asarray(np.load(path, mmap_mode="r")) for path in folder.glob("*.npy")}


def best_first(scores: Array, count: int) -> Array:
    """The places of the highest finite scores. Ties keep their order."""
    floor = np.partition(scores, -count)[-count] if count < len(scores) else -np.inf
    places = np.flatnonzero((scores >= floor) & (scores > -np.inf))
    return places[np.argsort(-scores[places], kind="stable")][:count]


def sparse_arrays(name: str, matrix: csr_array) -> Arrays:
    parts = (matrix.data, matrix.indices, matrix.indptr, np.array(matrix.shape))
    return {f"{name}_{part}": array for part, array in zip(_SPARSE_PARTS, parts, strict=True)}


def as_sparse(name: str, arrays: Arrays) -> csr_array:
    *parts, shape = (arrays[f"{name}_{part}"] for part in _SPARSE_PARTS)
    return csr_array(tuple(parts), tuple(shape))
