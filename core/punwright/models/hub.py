"""Checkpoints from the Hugging Face hub, kept in the hub's own cache."""

import os
from pathlib import Path

from punwright.errors import SetupError, SourceRefused

# Pickled weights are left out unless asked for: a pickle can hold code.
_WANTED = ["*.json", "*.txt", "*.safetensors", "*.model", "*.spm"]
PICKLED_WEIGHTS = "pytorch_model.bin"
_UNWANTED = ["onnx/*", "openvino/*", "coreml/*"]
_REFUSALS = (401, 403, 404)


def checkpoint_folder(source: str, revision: str | None = None, *, pickled: bool = False) -> Path:
    """A local folder for a hub id or a folder's path. A cached, pinned one needs no network."""
    if Path(source).is_absolute():
        if not Path(source).is_dir():
            raise SetupError(f"the model folder {source} does not exist")
        return Path(source)

    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import snapshot_download

    try:
        folder = snapshot_download(
            source,
            revision=revision,
            allow_patterns=[*_WANTED, *[PICKLED_WEIGHTS] * pickled],
            ignore_patterns=_UNWANTED,
        )
    except Exception as error:
        if (status := _http_status(error)) in _REFUSALS:
            raise SourceRefused(f"the hub refuses {source} (HTTP {status})") from error
        raise SetupError(f"could not download {source}: {error}") from error
    return Path(folder)


def _http_status(error: BaseException | None) -> int | None:
    """The hub client reports some refusals as a cache miss, with the real cause behind it."""
    while error is not None:
        if (response := getattr(error, "response", None)) is not None:
            return int(response.status_code)
        error = error.__cause__
    return None
