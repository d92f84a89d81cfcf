"""Aligning sounds: many against many for scores, and one against one for the matching phonemes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from punwright_phonetic.arrays import Array, Arrays
from punwright_phonetic.phonemes import Sound

INSIDE, FIRST, LAST = range(3)
Step = tuple[int | None, int | None]


@dataclass(frozen=True)
class Scoring:
    """Whole-number gains, of which an alignment takes the greatest sum."""

    # For pairing two symbols, and for leaving one out by its place in its word.
    pair: Array
    gap: Array
    # A local alignment ignores whatever lies outside the best-matching stretch.
    local: bool

    def gaps(self, sound: Sound) -> list[int]:
        return [int(self.gap[place_in(sound, n), code]) for n, code in enumerate(sound)]


def place_in(sound: Sound, position: int) -> int:
    return FIRST if position == 0 else LAST if position == len(sound) - 1 else INSIDE


def lay_out(sounds: Sequence[Sound], scoring: Scoring) -> Arrays:
    """Sounds by position, longest first, so that each step of `align_all` is one slice."""
    lengths = np.fromiter(map(len, sounds), int)
    order = np.argsort(-lengths, kind="stable")
    table = np.array(sounds, "S")[order].view(np.uint8).reshape(len(sounds), -1).T
    positions = np.arange(len(table))[:, None]
    places = np.where(
        positions == 0, FIRST, np.where(positions == lengths[order] - 1, LAST, INSIDE)
    )
    filled = table > 0
    return {
        "rank": np.argsort(order),
        "counts": filled.sum(1),
        "codes": table[filled],
        "gaps": scoring.gap[places[filled], table[filled]],
    }


def prepare(sounds: Sequence[Sound], scoring: Scoring) -> Arrays:
    """The side of `align_all` that is worth keeping: every symbol's gain against each phoneme."""
    layout = lay_out(sounds, scoring)
    return {**layout, "gains": np.ascontiguousarray(scoring.pair[:, layout["codes"]])}


def align_all(sounds: Sequence[Sound], prepared: Arrays, scoring: Scoring) -> Array:
    """The best sum for each of `sounds` (rows) against each prepared sound (columns)."""
    own = lay_out(sounds, scoring)
    counts = prepared["counts"].tolist()
    spans = [slice(end - n, end) for n, end in zip(counts, np.cumsum(counts).tolist(), strict=True)]
    best = np.zeros((len(sounds), counts[0]), np.int16)
    edge = int(not scoring.local)

    above = [np.zeros_like(best)]
    for count, span in zip(counts, spans, strict=True):
        above.append(above[-1][:, :count] + edge * prepared["gaps"][span])

    start, heights = 0, own["counts"].tolist()
    for height, next_height in zip(heights, [*heights[1:], 0], strict=True):
        codes = own["codes"][start : start + height]
        gaps = own["gaps"][start : start + height, None]
        start += height
        row = [above[0][:height] + edge * gaps]
        for n, (count, span) in enumerate(zip(counts, spans, strict=True)):
            cell = prepared["gains"][codes, span]
            cell += above[n][:height, :count]
            np.maximum(cell, above[n + 1][:height] + gaps, out=cell)
            np.maximum(cell, row[n][:, :count] + prepared["gaps"][span], out=cell)
            if scoring.local:
                cell *= cell > 0
                np.maximum(best[:height, :count], cell, out=best[:height, :count])
            elif next_height < height:
                # Longer sounds overwrite their columns at the next position.
                best[next_height:height, :count] = cell[next_height:]
            row.append(cell)
        above = row
    ordered: Array = best.take(own["rank"], 0).take(prepared["rank"], 1)
    return ordered


def trace(a: Sound, b: Sound, scoring: Scoring) -> list[Step]:
    """The positions that the best alignment pairs, with None opposite a phoneme left out."""
    gains = scoring.pair[np.ix_(list(a), list(b))].tolist()
    gaps_a, gaps_b = scoring.gaps(a), scoring.gaps(b)
    paths: dict[tuple[int, int], tuple[int, tuple[Step, ...]]] = {}
    for i in range(len(a) + 1):
        for j in range(len(b) + 1):
            ways: list[tuple[int, tuple[Step, ...]]] = [(0, ())] * (scoring.local or i == j == 0)
            if i and j:
                total, steps = paths[i - 1, j - 1]
                ways.append((total + gains[i - 1][j - 1], (*steps, (i - 1, j - 1))))
            if i:
                total, steps = paths[i - 1, j]
                ways.append((total + gaps_a[i - 1], (*steps, (i - 1, None))))
            if j:
                total, steps = paths[i, j - 1]
                ways.append((total + gaps_b[j - 1], (*steps, (None, j - 1))))
            paths[i, j] = max(ways, key=_total)
    return list((max(paths.values(), key=_total) if scoring.local else paths[len(a), len(b)])[1])


def _total(path: tuple[int, tuple[Step, ...]]) -> int:
    return path[0]
