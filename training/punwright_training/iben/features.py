"""The frozen encoder's features of some texts, computed once and kept in the cache."""

import hashlib
import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from punwright.console import progress_bar
from punwright.models.store import Model
from punwright.settings import Settings

_BLOCK = 512


class LayerFeatures:
    def __init__(self, texts: Sequence[list[str]], encoder: Model, settings: Settings) -> None:
        distinct = list(dict.fromkeys(map(tuple, texts)))
        places = {words: place for place, words in enumerate(distinct)}
        self._places = [places[tuple(words)] for words in texts]
        folder = settings.cache_dir / "iben-features" / encoder.digest
        folder.mkdir(parents=True, exist_ok=True)
        blocks = [distinct[start : start + _BLOCK] for start in range(0, len(distinct), _BLOCK)]
        paths = [folder / f"{hashlib.sha256(repr(b).encode()).hexdigest()}.npy" for b in blocks]
        if missing := {p: b for p, b in zip(paths, blocks, strict=True) if not p.exists()}:
            # On CUDA the encoder runs in torch.
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                pool.submit(_compute, missing, encoder.folder, settings).result()
        self._blocks = [np.load(path, mmap_mode="r") for path in paths]
        self.layers, self.width = self._blocks[0].shape[1:]

    def __getitem__(self, rows: Sequence[int]) -> NDArray[np.float16]:
        places = (divmod(self._places[row], _BLOCK) for row in rows)
        return np.array([self._blocks[block][place] for block, place in places])


def _compute(blocks: dict[Path, list[tuple[str, ...]]], folder: Path, settings: Settings) -> None:
    from punwright.runtime.encoder import Encoder
    from punwright_funniness.iben.inputs import pooled_layers

    encoder = Encoder(folder, settings)
    with progress_bar() as bar:
        for path, texts in bar.track(blocks.items(), description="Encoding texts"):
            partial = path.with_suffix(".partial.npy")
            np.save(partial, pooled_layers(encoder, list(map(list, texts))))
            partial.replace(path)
