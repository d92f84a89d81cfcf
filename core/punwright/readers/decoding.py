"""A file's bytes as text, a line at a time."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO, TextIO

from bs4 import UnicodeDammit

from punwright.errors import InvalidInput, TooLarge
from punwright.limits import MAX_JOB_ROWS, MAX_ROW_CHARS

_BLOCK = 2**20


@contextmanager
def as_text(file: BinaryIO) -> Iterator[TextIO]:
    # Encodings differ only beyond ASCII, so the first block that goes there speaks for the file.
    blocks = iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")
    sample = next((block for block in blocks if not block.isascii()), b" ")
    whole_units = sample + b" " * (len(sample) % 2)
    encoding = UnicodeDammit(
        whole_units, user_encodings=["utf-8", "windows-1252"]
    ).original_encoding
    file.seek(0)
    text = io.TextIOWrapper(file, encoding, newline="")
    try:
        yield text
    except UnicodeDecodeError:
        raise InvalidInput(f"file: only part of it is {encoding}; save it as UTF-8") from None
    finally:
        text.detach()


def rewind(text: TextIO) -> None:
    text.seek(0)
    if text.read(1) != "\ufeff":
        text.seek(0)


def lines(text: TextIO) -> Iterator[str]:
    """From the start, with their line ends."""
    rewind(text)
    for number, line in enumerate(iter(partial(text.readline, MAX_ROW_CHARS + 1), ""), 1):
        if len(line) > MAX_ROW_CHARS:
            raise TooLarge(f"file: line {number:,} has over {MAX_ROW_CHARS:,} characters")
        if number == 1 and "\0" in line:
            raise InvalidInput("file: it holds NUL bytes, so it is not text; save it as UTF-8")
        yield line


def check_line_count(file: BinaryIO) -> None:
    """Counting is many times quicker than parsing, so a refusal comes at once."""
    if (
        sum(block.count(b"\n") for block in iter(partial(file.read, _BLOCK), b""))
        > MAX_JOB_ROWS + 1
    ):
        raise TooLarge(f"file: it has over {MAX_JOB_ROWS:,} rows; split it")
    file.seek(0)
