"""What the runtime needs of a torch model in order to convert and run it."""

from pathlib import Path
from typing import Any, ClassVar, Self

from torch import nn
from transformers.utils import logging as transformers_logging


def quiet_transformers() -> None:
    """Loading an encoder without its language-model head is intended, and needs no report."""
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()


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
        raise NotImplementedError
