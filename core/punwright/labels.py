"""The ways in which files say that a text is a pun, or is not."""

from typing import Any

from punwright.text import match_case

_OPPOSITES = {"1": "0", "1.0": "0.0", "true": "false", "yes": "no", "y": "n"}


def read_label(value: Any, negative: str | None = None) -> bool | None:
    """None if it is blank, or in no known form. With `negative`, any other label means a pun."""
    word = "" if value is None else str(value).strip().lower()
    if negative is not None and word:
        return word != negative.strip().lower()
    return True if word in _OPPOSITES else False if word in _OPPOSITES.values() else None


def negative_like(value: Any, negative: str | None = None) -> Any:
    """`not a pun`, written the way in which a pun's label is."""
    if negative is not None:
        return negative
    if isinstance(value, int | float):
        return type(value)(0)
    written = str(value).strip()
    return match_case(_OPPOSITES.get(written.lower(), "0"), written if value else "")
