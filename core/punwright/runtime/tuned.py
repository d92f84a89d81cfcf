"""A hub encoder with our heads on top, and the small file of weights that tunes it.

The weights file holds, in half precision, `heads.*` and a pair `<layer>.down` and `<layer>.up`
for each adapted linear layer. Loading adds `up @ down` to that layer's weight. An encoder that
was tuned whole is stored whole, as `encoder.*`.
"""

from pathlib import Path
from typing import ClassVar, Self

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from punwright.models.hub import checkpoint_folder
from punwright.models.manifest import WEIGHTS_FILE, Manifest
from punwright.runtime.network import Network, bare_encoder, tokenizer_and_window


class TunedNetwork(Network):
    task: ClassVar[str]

    def __init__(self, checkpoint: Path) -> None:
        super().__init__()
        self.encoder = bare_encoder(checkpoint)
        self.tokenizer, self.window = tokenizer_and_window(checkpoint)
        self.heads = self.make_heads(self.encoder.config.hidden_size)

    def make_heads(self, width: int) -> nn.ModuleDict:
        raise NotImplementedError

    def states(self, input_ids: Tensor, attention_mask: Tensor) -> Tensor:
        states: Tensor = self.encoder(input_ids=input_ids, attention_mask=attention_mask)[0]
        return states

    @classmethod
    def load(cls, folder: Path) -> Self:
        manifest = Manifest.read(folder, cls.task)
        network = cls(checkpoint_folder(manifest.encoder, manifest.revision))
        weights = {name: value.float() for name, value in load_file(folder / WEIGHTS_FILE).items()}
        whole = {n: v for n, v in weights.items() if not n.endswith((".up", ".down"))}
        network.load_state_dict(network.state_dict() | whole)
        with torch.no_grad():
            for layer in (name.removesuffix(".up") for name in weights if name.endswith(".up")):
                change = weights[f"{layer}.up"] @ weights[f"{layer}.down"]
                network.get_parameter(f"{layer}.weight").add_(change)
        return network.eval()


def mean_over(states: Tensor, mask: Tensor) -> Tensor:
    weights = mask.unsqueeze(-1).to(states.dtype)
    return (states * weights).sum(1) / weights.sum(1).clamp(min=1)
