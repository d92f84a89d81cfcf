"""What the runtime needs of a torch model in order to convert and run it."""

from pathlib import Path
from typing import Any, ClassVar, Self

import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging as transformers_logging

_LONGEST_WINDOW = 512


def quiet_transformers() -> None:
    """Loading an encoder without its language-model head is intended, and needs no report."""
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()


def bare_encoder(checkpoint: Path) -> Any:
    encoder = AutoModel.from_pretrained(checkpoint, use_safetensors=True, dtype=torch.float32)
    encoder.pooler = None
    return encoder


def tokenizer_and_window(checkpoint: Path) -> tuple[Any, int]:
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    return tokenizer, min(tokenizer.model_max_length, _LONGEST_WINDOW)


class Network(nn.Module):
    """Takes `input_ids`, `attention_mask` and its extra inputs by name, and returns a tuple."""

    # Inputs with a number per token.
    extra_inputs: ClassVar[tuple[str, ...]] = ()
    tokenizer: Any
    # The most tokens that one text may have.
    window: int

    def __init__(self) -> None:
        super().__init__()
        quiet_transformers()

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(folder).eval()  # type: ignore[call-arg]  # each subclass takes its folder
