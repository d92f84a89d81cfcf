"""Slurs and obscenities, which Punwright does not introduce unless it is asked to."""

import re
from importlib.resources import files

_PATTERNS = files(__package__).joinpath("offensive.txt").read_text("utf-8").splitlines()
_OFFENSIVE = re.compile(
    rf"(?:{'|'.join(line for line in _PATTERNS if line and line[0] != '#')})(?:e?s|'s)?"
)


def is_offensive(phrase: str) -> bool:
    """Whole words are matched, so `bass`, `peacock` and `raccoon` are safe."""
    return any(map(_OFFENSIVE.fullmatch, re.split(r"[\s_-]+", phrase.lower())))
