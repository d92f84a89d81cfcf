"""The puns.plus method: the cosine between two words' runs of one to three phonemes."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

Sound = tuple[str, ...]
_columns: dict[Sound, int] = {}
_WIDTH = 70_000


def vectors(sounds: Sequence[Sound]) -> csr_array:
    columns, weights, starts = [], [], [0]
    for sound in sounds:
        bare = tuple(phoneme.rstrip("012") for phoneme in sound)
        runs = {bare[i : i + n] for n in (1, 2, 3) for i in range(len(bare) - n + 1)}
        length = sum(len(run) ** 2 for run in runs) ** 0.5
        columns += [_columns.setdefault(run, len(_columns)) for run in runs]
        weights += [len(run) / length for run in runs]
        starts.append(len(columns))
    return csr_array((np.array(weights, np.float32), columns, starts), (len(sounds), _WIDTH))
