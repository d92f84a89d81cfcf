"""A frozen encoder, of which IBEN takes the mean and the maximum of every layer."""

from pathlib import Path

import torch
from torch import Tensor

from punwright.runtime.network import Network, bare_encoder, tokenizer_and_window
from punwright.runtime.tuned import mean_over

_FAR_BELOW = -1e4


class LayersNetwork(Network):
    # 1 for the text's own tokens, which leaves out [CLS] and [SEP].
    extra_inputs = ("focus",)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.encoder = bare_encoder(folder)
        self.tokenizer, self.window = tokenizer_and_window(folder)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, focus: Tensor) -> tuple[Tensor]:
        _, *layers = self.encoder(
            input_ids=input_ids, attention_mask=attention_mask, output_hidden_states=True
        ).hidden_states
        outside = (focus == 0)[..., None]
        pooled = [
            torch.cat(
                [mean_over(states, focus), states.masked_fill(outside, _FAR_BELOW).amax(1)], 1
            )
            for states in layers
        ]
        return (torch.stack(pooled, 1),)


def convert(source: Path, out: Path) -> None:
    from punwright.runtime.export import export_encoder

    export_encoder(LayersNetwork, source, out)
