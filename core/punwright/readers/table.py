"""A file of any supported kind as a table."""

from pathlib import PurePath

from bs4 import UnicodeDammit

from punwright.errors import InvalidInput
from punwright.readers.delimited import read_delimited
from punwright.readers.records import read_json, read_json_lines, read_lines
from punwright.readers.rows import Layout, Table

_READERS = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
    ".txt": read_lines,
    "": read_lines,
}
SUFFIXES = tuple(suffix for suffix in _READERS if suffix)


def read_table(data: bytes, filename: str, layout: Layout) -> Table:
    suffix = PurePath(filename).suffix.lower()
    if suffix not in _READERS:
        raise InvalidInput(f"file: {suffix} files are not read; save it as {', '.join(SUFFIXES)}")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise InvalidInput("file: it holds NUL bytes, so it is not text; save it as UTF-8")
    table = _READERS[suffix](text if data else "", layout)
    if not table.rows:
        raise InvalidInput("file: it has no rows")
    return table
