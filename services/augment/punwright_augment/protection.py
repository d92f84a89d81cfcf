"""The parts of a text that no strategy may change."""

import re
from collections.abc import Sequence

Span = tuple[int, int]

_PLACEHOLDER = re.compile(
    r"""
      (?:https?://|www\.)\S+
    | [\w.+-]{0,64}[@\#]\w[\w.-]*
    | \[[^\]\n]{1,60}\] | \{[^}\n]{0,60}\} | </?\w[^>\n]{0,200}>
    | %(?:\(\w+\))?[sd] | \$\w+
    """,
    re.VERBOSE,
)


def protected_spans(text: str, phrases: Sequence[str]) -> list[Span]:
    """Placeholders, addresses and handles, and each use of the given words and phrases."""
    spans = [match.span() for match in _PLACEHOLDER.finditer(text)]
    for phrase in filter(str.strip, phrases):
        pattern = r"\s+".join(map(re.escape, phrase.split()))
        spans += [m.span() for m in re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)]
    return spans


def touches(spans: Sequence[Span], start: int, end: int) -> bool:
    return any(start < other_end and end > other_start for other_start, other_end in spans)
