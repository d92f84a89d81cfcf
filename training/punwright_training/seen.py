"""Hashes of the texts that a model was trained on, so that a test file can be checked for them."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from punwright.text import text_key

_FILE = "trained-on.bin"
_BYTES = 6


def text_hash(text: str) -> bytes:
    return hashlib.sha256(text_key(text).encode()).digest()[:_BYTES]


def write_seen(folder: Path, texts: Iterable[str]) -> None:
    (folder / _FILE).write_bytes(b"".join(sorted(set(map(text_hash, texts)))))


def join_seen(folder: Path, members: Iterable[Path]) -> None:
    hashes = {each for member in members for each in read_seen(member) or ()}
    (folder / _FILE).write_bytes(b"".join(sorted(hashes)))


def read_seen(folder: Path) -> set[bytes] | None:
    if not (folder / _FILE).is_file():
        return None
    data = (folder / _FILE).read_bytes()
    return {data[start : start + _BYTES] for start in range(0, len(data), _BYTES)}
