"""What it costs to hear one phoneme as another, or to miss one.

A cost is a weighted sum of named differences in how the phonemes are made. The weights are
learned from real puns.
"""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from punwright.models.manifest import FORMAT_VERSION, read_versioned
from punwright_phonetic.alignment import FIRST, INSIDE, LAST, Scoring
from punwright_phonetic.phonemes import SYMBOLS

Features = dict[str, float]
# Costs are kept as whole numbers of this many to the unit.
SCALE = 20
COSTS_FILE = "costs.json"

# What a symbol adds to an echo when it is matched exactly: by a vowel's stress, else a consonant's.
_CREDITS = {"": 0, "0": 2.5, "1": 5.5, "2": 4.5}
CREDIT = np.array([round(SCALE * _CREDITS.get(symbol[-1:], 4)) for symbol in SYMBOLS], np.int16)

# Place (lips 0 to throat 7), manner, voiced.
_CONSONANTS = {
    "P": (0, "stop", 0), "B": (0, "stop", 1), "T": (3, "stop", 0), "D": (3, "stop", 1),
    "K": (6, "stop", 0), "G": (6, "stop", 1), "CH": (4, "affricate", 0), "JH": (4, "affricate", 1),
    "F": (1, "fricative", 0), "V": (1, "fricative", 1), "TH": (2, "fricative", 0),
    "DH": (2, "fricative", 1), "S": (3, "sibilant", 0), "Z": (3, "sibilant", 1),
    "SH": (4, "sibilant", 0), "ZH": (4, "sibilant", 1), "HH": (7, "breath", 0),
    "M": (0, "nasal", 1), "N": (3, "nasal", 1), "NG": (6, "nasal", 1),
    "L": (3, "liquid", 1), "R": (4, "liquid", 1), "W": (0, "glide", 1), "Y": (5, "glide", 1),
}  # fmt: skip
_SONORANTS = {"nasal", "liquid", "glide"}
_HISSING = {"affricate", "sibilant"}
# Height (low 0 to high 3), backness (0 to 2), rounded, long, and the glide at the end.
_VOWELS = {
    "IY": (3, 0, 0, 1, ""), "IH": (2.4, 0.3, 0, 0, ""), "EY": (2, 0, 0, 1, "y"),
    "EH": (1.2, 0.1, 0, 0, ""), "AE": (0.3, 0.2, 0, 0, ""), "AA": (0, 1.7, 0, 0, ""),
    "AO": (0.8, 2, 1, 0, ""), "OW": (1.8, 2, 1, 1, "w"), "UH": (2.4, 1.7, 1, 0, ""),
    "UW": (3, 2, 1, 1, ""), "AH": (1.2, 1.2, 0, 0, ""), "ER": (1.6, 1.1, 0, 1, "r"),
    "AY": (0.2, 0.9, 0, 1, "y"), "AW": (0.2, 1, 1, 1, "w"), "OY": (1, 1.9, 1, 1, "y"),
}  # fmt: skip
_SEMIVOWELS = ({"ER", "R"}, {"IY", "Y"}, {"UW", "W"})


def pair_features(a: str, b: str) -> Features:
    if a == b:
        return {}
    if a in _CONSONANTS and b in _CONSONANTS:
        (place_a, manner_a, voiced_a), (place_b, manner_b, voiced_b) = (
            _CONSONANTS[a],
            _CONSONANTS[b],
        )
        manners = {manner_a, manner_b}
        return {
            "consonant": 1,
            "place": place_a != place_b,
            "place distance": min(abs(place_a - place_b), 4) / 4,
            "nasal place": manners == {"nasal"},
            "manner": manner_a != manner_b,
            "sonorant": (manner_a in _SONORANTS) != (manner_b in _SONORANTS),
            "hiss": (manner_a in _HISSING) != (manner_b in _HISSING),
            "voice": voiced_a != voiced_b,
        }
    if a in _CONSONANTS or b in _CONSONANTS:
        return {"semivowel" if {a.rstrip("012"), b.rstrip("012")} in _SEMIVOWELS else "unlike": 1}

    levels = {a[-1], b[-1]}
    features: Features = {
        "stress": levels == {"0", "1"},
        "half stress": "2" in levels and len(levels) > 1,
    }
    if a[:-1] != b[:-1]:
        kind = "weak" if "0" in levels else "strong"
        x, y = _VOWELS[a[:-1]], _VOWELS[b[:-1]]
        features |= {
            f"{kind} vowel": 1,
            f"{kind} height": abs(x[0] - y[0]) / 3,
            f"{kind} backness": abs(x[1] - y[1]) / 2,
            f"{kind} rounding": x[2] != y[2],
            f"{kind} length": x[3] != y[3],
            f"{kind} glide": x[4] != y[4],
        }
    return features


def gap_features(symbol: str, place: int) -> Features:
    features: Features = {"gap": 1, "first gap": place == FIRST, "last gap": place == LAST}
    if symbol in _CONSONANTS:
        is_ending = place == LAST and symbol in ("S", "Z", "T", "D")
        return features | {f"{_CONSONANTS[symbol][1]} gap": 1, "ending gap": is_ending}
    return features | {"weak vowel gap" if symbol[-1] == "0" else "strong vowel gap": 1}


def whole_word_scoring(weights: Mapping[str, float]) -> Scoring:
    """Gains that are the costs' negatives, so the best alignment is the cheapest."""

    def gain(features: Features) -> int:
        cost = sum(weights.get(name, 0) * value for name, value in features.items())
        return -max(round(SCALE * cost), any(features.values()))

    pair = np.zeros((len(SYMBOLS), len(SYMBOLS)), np.int16)
    pair[1:, 1:] = [[gain(pair_features(a, b)) for b in SYMBOLS[1:]] for a in SYMBOLS[1:]]
    gap = np.zeros((3, len(SYMBOLS)), np.int16)
    gap[:, 1:] = [[gain(gap_features(s, p)) for s in SYMBOLS[1:]] for p in (INSIDE, FIRST, LAST)]
    return Scoring(pair, gap, local=False)


def overlap_scoring(weights: Mapping[str, float]) -> Scoring:
    """Like phonemes gain and unlike ones lose, so the best alignment is the stretch that echoes."""
    whole = whole_word_scoring(weights)
    return Scoring(np.minimum.outer(CREDIT, CREDIT) + whole.pair, whole.gap, local=True)


def write_weights(folder: Path, weights: Mapping[str, float]) -> None:
    stored = {"format_version": FORMAT_VERSION, "weights": weights}
    (folder / COSTS_FILE).write_text(json.dumps(stored, indent=2) + "\n", "utf-8")


def read_weights(folder: Path) -> dict[str, float]:
    return dict(read_versioned(folder / COSTS_FILE)["weights"])
