"""The description that travels with trained weights."""

import json
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel

from punwright.errors import SetupError

FORMAT_VERSION = 1
PUN_THRESHOLD = 0.5
MANIFEST_FILE = "punwright.json"
WEIGHTS_FILE = "weights.safetensors"


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    task: Literal["pun", "funniness"]
    encoder: str
    revision: str | None = None
    # The least probability that counts as a pun.
    threshold: float = PUN_THRESHOLD

    def write(self, folder: Path) -> None:
        unused = set() if self.task == "pun" else {"threshold"}
        document = self.model_dump_json(indent=2, exclude=unused)
        (folder / MANIFEST_FILE).write_text(document + "\n", "utf-8")

    @classmethod
    def read(cls, folder: Path, task: str) -> Self:
        manifest = cls(**read_versioned(folder / MANIFEST_FILE))
        if manifest.task != task:
            raise SetupError(f"{folder} holds a {manifest.task} model, not a {task} model")
        return manifest


def read_versioned(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise SetupError(f"{path.parent} has no {path.name}, which training writes")
    fields: dict[str, Any] = json.loads(path.read_text("utf-8"))
    if fields.get("format_version") != FORMAT_VERSION:
        raise SetupError(
            f"{path} has format version {fields.get('format_version')}, and this Punwright "
            f"reads version {FORMAT_VERSION}: upgrade Punwright"
        )
    return fields
