"""The funniness model in torch, as it is trained and as it runs on CUDA."""

from pathlib import Path

import torch
from torch import Tensor, nn

from punwright.runtime.tuned import TunedNetwork, mean_over


class FunninessNetwork(TunedNetwork):
    task = "funniness"
    extra_inputs = ("focus",)

    def make_heads(self, width: int) -> nn.ModuleDict:
        return nn.ModuleDict({"score": nn.Linear(2 * width, 1)})

    def forward(self, input_ids: Tensor, attention_mask: Tensor, focus: Tensor) -> tuple[Tensor]:
        states = self.states(input_ids, attention_mask)
        pooled = torch.cat([mean_over(states, attention_mask), mean_over(states, focus)], dim=-1)
        # Grades average about 1, so the head starts near the answer.
        return (1 + self.heads["score"](pooled)[:, 0],)


def convert(source: Path, out: Path) -> None:
    from punwright.runtime.export import export_encoder

    export_encoder(FunninessNetwork, source, out)
