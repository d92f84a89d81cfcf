"""Where an unfinished run stands, kept beside the model that it is making."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file

from punwright_training.trainer import Trainer

_FILE = "checkpoint.safetensors"


@dataclass
class Place:
    epoch: int = 0
    batch: int = 0
    best_merit: float = -float("inf")


def save_checkpoint(trainer: Trainer[Any], place: Place, scratch: Path) -> None:
    tensors = {"random": torch.get_rng_state()}
    for name, parameter in trainer.tuned.items():
        moments = trainer.optimizer.state.get(parameter, {})
        tensors |= {name: parameter.detach()} | {f"{name}/{key}": m for key, m in moments.items()}
    partial = scratch / f"{_FILE}.partial"
    save_file(tensors, partial, {"place": json.dumps(asdict(place))})
    partial.replace(scratch / _FILE)


def load_checkpoint(trainer: Trainer[Any], scratch: Path) -> Place:
    if not (path := scratch / _FILE).exists():
        return Place()
    tensors = load_file(path)
    torch.set_rng_state(tensors.pop("random"))
    for key, value in tensors.items():
        name, _, moment = key.partition("/")
        parameter = trainer.tuned[name]
        if moment:
            trainer.optimizer.state[parameter][moment] = value.to(parameter.device, copy=True)
        else:
            parameter.data.copy_(value)
    with safe_open(path, "pt") as file:
        return Place(**json.loads(file.metadata()["place"]))
