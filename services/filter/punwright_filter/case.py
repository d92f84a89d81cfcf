from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    """All that a filter may look at."""

    original: str
    candidate: str
    similarity: float
    threshold: float
    pun_word: str | None
