"""What a training run is asked to do."""

from dataclasses import dataclass
from pathlib import Path

from punwright.settings import Device


@dataclass(frozen=True)
class TrainOptions:
    files: list[Path]
    dev: Path
    exclude: list[Path]
    out: Path
    encoder: str
    epochs: int
    learning_rate: float
    batch_size: int
    rank: int
    seed: int
    device: Device
    # For the model card.
    command: str
    data_terms: str
