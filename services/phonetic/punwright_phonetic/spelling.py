"""Letters and their sounds: which letters make which phonemes, and guessing an unknown word.

Each letter stands for a chunk of zero to two phonemes. A small network picks the chunks from the
last letter to the first, since in English the ending decides the stress.
"""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file

from punwright_phonetic.arrays import Array
from punwright_phonetic.phonemes import Sound, bare, encode, stresses

SPELLING_FILE = "spelling.json"
NETWORK_FILE = "spelling.safetensors"
ALPHABET = " abcdefghijklmnopqrstuvwxyz'"
# The network sees this many letters on each side, and this many chunks already chosen.
REACH, HISTORY = 6, 4
_BEAM = 4
_UNSEEN = -20.0

# For a letter and a chunk without stress, the log of the chunk's probability.
LetterSounds = Mapping[tuple[str, Sound], float]


def split_by_letter(word: str, sound: Sound, table: LetterSounds) -> list[Sound] | None:
    """Each letter's chunk, or None if there are too many phonemes for the letters."""
    plain = bare(sound)
    best: dict[int, tuple[float, tuple[Sound, ...]]] = {0: (0, ())}
    for letter in word:
        reached: dict[int, tuple[float, tuple[Sound, ...]]] = {}
        for start, (score, chunks) in best.items():
            for end in range(start, min(start + 2, len(sound)) + 1):
                total = score + table.get((letter, plain[start:end]), _UNSEEN)
                # Of a doubled letter, the first carries the sound.
                if end not in reached or total > reached[end][0] - 1e-9 * (end == start):
                    reached[end] = (total, (*chunks, sound[start:end]))
        best = reached
    return list(best[len(sound)][1]) if len(sound) in best else None


def letter_windows(word: str) -> Array:
    padded = [ALPHABET.index(letter) for letter in f"{' ' * REACH}{word}{' ' * REACH}"]
    return np.lib.stride_tricks.sliding_window_view(padded, 2 * REACH + 1)


def input_rows(windows: Array, history: Array, has_stress: Array, chunk_count: int) -> Array:
    """The rows of the first layer to add up. In `history`, 0 is no chunk and n + 1 is chunk n."""
    sizes = [len(ALPHABET)] * (2 * REACH + 1) + [chunk_count + 1] * HISTORY + [2]
    rows: Array = np.column_stack([windows, history, has_stress]) + np.cumsum([0, *sizes[:-1]])
    return rows


class Speller:
    def __init__(self, folder: Path) -> None:
        stored = json.loads((folder / SPELLING_FILE).read_text("utf-8"))
        self._chunks = [encode(chunk) for chunk in stored["chunks"]]
        self._is_primary = np.array([b"1" in stresses(chunk) for chunk in self._chunks])
        self.letter_sounds = {
            (letter, encode(chunk)): score
            for letter, chunks in stored["letters"].items()
            for chunk, score in chunks.items()
        }
        self._weights = {
            n: w.astype(np.float32) for n, w in load_file(folder / NETWORK_FILE).items()
        }

    def guess(self, word: str) -> Sound:
        """Empty for a word that has none of the letters a to z."""
        paths = np.zeros((1, HISTORY), int)
        scores, has_stress = np.zeros(1), np.zeros(1, bool)
        if not (letters := re.sub("[^a-z']", "", word)):
            return b""
        for window in letter_windows(letters)[::-1]:
            windows = np.broadcast_to(window, (len(paths), len(window)))
            rows = input_rows(windows, paths[:, :HISTORY], has_stress, len(self._chunks))
            totals = (scores[:, None] + self._log_probabilities(rows)).ravel()
            kept = np.argpartition(-totals, _BEAM)[:_BEAM]
            parents, chunks = np.divmod(kept, len(self._chunks))
            paths = np.column_stack([chunks + 1, paths[parents]])
            scores, has_stress = totals[kept], has_stress[parents] | self._is_primary[chunks]
        path: Sequence[int] = paths[np.argmax(scores + _UNSEEN * ~has_stress), :-HISTORY].tolist()
        return b"".join(self._chunks[chunk - 1] for chunk in path)

    def _log_probabilities(self, rows: Array) -> Array:
        w = self._weights
        hidden = np.maximum(w["inputs.weight"][rows].sum(1), 0)
        hidden = np.maximum(hidden @ w["hidden.weight"].T + w["hidden.bias"], 0)
        logits = hidden @ w["output.weight"].T + w["output.bias"]
        logits -= logits.max(1, keepdims=True)
        normalised: Array = logits - np.log(np.exp(logits).sum(1, keepdims=True))
        return normalised
