"""The finished cells of a study's table, so that a run which is repeated does only the rest."""

import hashlib
import json
from pathlib import Path
from typing import Any

from punwright.console import say


class Cells:
    def __init__(self, out: Path, fingerprint: str) -> None:
        self._folder = out / "cells"
        self._folder.mkdir(parents=True, exist_ok=True)
        self._fingerprint = fingerprint

    def get(self, title: str) -> Any:
        """None if the cell is still to do."""
        path = self._path(title)
        say(f"{title}{': done before' if path.exists() else ''}")
        return json.loads(path.read_text("utf-8")) if path.exists() else None

    def put(self, title: str, value: Any) -> Any:
        partial = self._folder / "partial"
        partial.write_text(json.dumps(value), "utf-8")
        partial.replace(self._path(title))
        return value

    def _path(self, title: str) -> Path:
        name = hashlib.sha256(f"{self._fingerprint} {title}".encode()).hexdigest()[:24]
        return self._folder / f"{name}.json"
