"""The funniness model in torch, as it is trained and as it runs on CUDA."""

from pathlib import Path

import torch
from torch import Tensor, nn

from punwright.runtime.tuned import TunedNetwork, mean_over
from punwright_funniness.features import EDIT, REPLACED


class FunninessNetwork(TunedNetwork):
    task = "funniness"
    extra_inputs = ("focus",)

    def make_heads(self, width: int) -> nn.ModuleDict:
        heads = nn.ModuleDict({"edit": nn.Linear(5 * width, 1), "plain": nn.Linear(width, 1)})
        # Random weights over so many inputs would start far from any grade.
        for parameter in heads.parameters():
            nn.init.zeros_(parameter)
        return heads

    def forward(self, input_ids: Tensor, attention_mask: Tensor, focus: Tensor) -> tuple[Tensor]:
        states = self.states(input_ids, attention_mask)
        whole = mean_over(states, attention_mask)
        new, old = mean_over(states, focus == EDIT), mean_over(states, focus == REPLACED)
        contrast = torch.cat([whole, new, old, (new - old).abs(), new * old], dim=-1)
        is_edit = focus.amax(1) > 0
        score = torch.where(
            is_edit, self.heads["edit"](contrast)[:, 0] / 3, self.heads["plain"](whole)[:, 0]
        )
        # Grades average about 1.
        return (1 + score.to(states.dtype),)


def convert(source: Path, out: Path) -> None:
    from punwright.runtime.export import export_encoder

    export_encoder(FunninessNetwork, source, out)
