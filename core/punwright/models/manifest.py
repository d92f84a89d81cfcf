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
# Inside a pun model: a smaller one, whose threshold says which texts need the model itself.
SCREEN_FOLDER = "screen"


class Calibration(BaseModel):
    """Weights that turn the pun model's evidence into log odds."""

    joke: float = 1
    word: float = 1
    topic: float = 0
    homographic: float = 0
    bias: float = 0


class IbenShape(BaseModel):
    """Which of IBEN's parts a model has, and the sizes of their inputs."""

    # The encoder's layers, from 1. Neighbours in this list are joined in pairs.
    layers: list[int]
    layer_width: int
    # Catalog names of the word vectors that are concatenated.
    vectors: list[str]
    vector_width: int
    recurrent: bool = True
    convolution: bool = True


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    task: Literal["pun", "funniness", "iben"]
    encoder: str
    revision: str | None = None
    # The least probability that counts as a pun.
    threshold: float = PUN_THRESHOLD
    calibration: Calibration = Calibration()
    iben: IbenShape | None = None

    def write(self, folder: Path) -> None:
        unused = set() if self.task == "pun" else {"threshold", "calibration"}
        document = self.model_dump_json(indent=2, exclude=unused, exclude_none=True)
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
