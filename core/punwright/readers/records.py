"""JSON, JSON Lines and plain text."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import TextIO

from pydantic_core import from_json

from punwright.errors import InvalidInput, TooLarge
from punwright.limits import MAX_ROW_CHARS
from punwright.readers.decoding import lines, rewind
from punwright.readers.rows import Layout, Row, Source

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder()


def read_lines(text: TextIO, layout: Layout) -> Source:
    return Source(Row(number, {"text": line}) for number, line in _filled_lines(text))


def read_json(text: TextIO, layout: Layout) -> Source:
    """One array, or a value on each line."""
    rewind(text)
    opening = text.read(MAX_ROW_CHARS).lstrip()
    values = _elements(text, opening) if opening.startswith("[") else _filled_lines(text)
    return Source(_row(number, value) for number, value in values)


def _filled_lines(text: TextIO) -> Iterator[tuple[int, str]]:
    return ((n, line.rstrip("\r\n")) for n, line in enumerate(lines(text), 1) if line.strip())


def _elements(text: TextIO, buffer: str) -> Iterator[tuple[int, str]]:
    """The source of each element of the array that `buffer` opens."""

    def skip_space(place: int) -> int:
        return space.end() if (space := _SPACE.match(buffer, place)) else place

    start = 1
    for number in count(1):
        if len(buffer) - start < MAX_ROW_CHARS and (more := text.read(2 * MAX_ROW_CHARS)):
            buffer, start = buffer[start:] + more, 0
        start = end = skip_space(start)
        if not buffer.startswith("]", start):
            try:
                end = _DECODER.raw_decode(buffer, start)[1]
            except RecursionError:
                raise TooLarge(f"file: element {number} is nested too deeply") from None
            except ValueError as error:
                reason = getattr(error, "msg", "a number is too long")
                raise InvalidInput(
                    f"file: element {number} is not valid JSON ({reason}), or has over "
                    f"{MAX_ROW_CHARS:,} characters"
                ) from None
            yield number, buffer[start:end]
        start = skip_space(end) + 1
        if buffer[start - 1 : start] != ",":
            if buffer[start - 1 :].strip() != "]" or text.read(MAX_ROW_CHARS).strip():
                raise InvalidInput(f"file: it is not valid JSON after element {number}")
            return


def _row(number: int, source: str) -> Row:
    try:
        # Unlike the standard parser, this one bounds nesting and refuses half a surrogate pair.
        value = from_json(source)
    except ValueError as error:
        return Row(number, {"line": source}, f"it is not valid JSON ({error})")
    if isinstance(value, dict):
        return Row(number, value)
    if isinstance(value, str):
        return Row(number, {"text": value})
    return Row(number, {"line": value}, "it is neither an object nor a string")
