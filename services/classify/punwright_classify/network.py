"""The pun model in torch, as it is trained and as it runs on CUDA."""

import shutil
from pathlib import Path

from torch import Tensor, nn

from punwright.models.manifest import MANIFEST_FILE
from punwright.runtime.tuned import TunedNetwork, mean_over


class PunNetwork(TunedNetwork):
    task = "pun"

    def make_heads(self, width: int) -> nn.ModuleDict:
        return nn.ModuleDict({"text": nn.Linear(width, 1), "token": nn.Linear(width, 2)})

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Logits: the text is a pun; a token is its word; that word sounds like another."""
        states = self.states(input_ids, attention_mask)
        tokens = self.heads["token"](states)
        is_pun = self.heads["text"](mean_over(states, attention_mask))
        return is_pun[:, 0], tokens[..., 0], tokens[..., 1]


def convert(source: Path, out: Path) -> None:
    from punwright.runtime.export import export_encoder

    export_encoder(PunNetwork, source, out)
    shutil.copyfile(source / MANIFEST_FILE, out / MANIFEST_FILE)
