"""Making a model safe to quantise, without changing what it computes.

A few channels of a transformer's activations are tens of times larger than the rest, and one
int8 scale for all of them leaves the rest only a few levels. So each linear layer's input is
divided by the square root of each channel's usual peak, and its weights are multiplied by the
same. This is SmoothQuant (Xiao et al. 2023), from the activations alone.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor, nn

from punwright.runtime.batches import Batch
from punwright.runtime.torch_backend import torch_backend

# The large channels are the same for any text, so a few sentences find them.
PROBES = (
    "The committee will vote on the new budget next Tuesday, officials said.",
    "Why did you leave the door open? I can't find my keys!",
    "Heavy rain closed 3 roads in northern France",
    "She plays the cello, and her brother repairs old clocks.",
)


class _Smoothed(nn.Module):
    def __init__(self, linear: nn.Linear, scale: Tensor) -> None:
        super().__init__()
        linear.weight = nn.Parameter(linear.weight.detach() * scale)
        self.linear = linear
        self.inverse = nn.Buffer(1 / scale)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.linear(inputs * self.inverse)
        return outputs


def smooth_encoder(network: nn.Module, probes: Batch) -> None:
    layers = {m: name for name, m in network.named_modules() if isinstance(m, nn.Linear)}
    scales = _scales(layers, lambda: torch_backend(network, "cpu")(probes))
    for layer, name in layers.items():
        if layer in scales:
            network.set_submodule(name, _Smoothed(layer, scales[layer]).eval())


@torch.no_grad()
def smooth_gpt2(model: Any, probe_ids: list[int]) -> None:
    """CTranslate2 cannot add a step, so the division goes into the layer norm before each layer.

    Without this, int8 GPT-2 writes nonsense.
    """
    norms = {model.lm_head: model.transformer.ln_f}
    for block in model.transformer.h:
        norms |= {block.attn.c_attn: block.ln_1, block.mlp.c_fc: block.ln_2}
    for layer, scale in _scales(norms, lambda: model(torch.tensor([probe_ids]))).items():
        norms[layer].weight /= scale
        norms[layer].bias /= scale
        # GPT-2's inner layers store their weights transposed. A new tensor unties the head's.
        factor = scale if layer is model.lm_head else scale[:, None]
        layer.weight = nn.Parameter(layer.weight * factor)


def _scales(layers: Iterable[nn.Module], run: Callable[[], object]) -> dict[Any, Tensor]:
    scales = {}

    def record(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks = inputs[0].reshape(-1, inputs[0].shape[-1]).abs().amax(0)
        scales[layer] = peaks.clamp(min=max(peaks.median().item(), 1e-5)).sqrt()

    hooks = [layer.register_forward_pre_hook(record) for layer in layers]
    run()
    for hook in hooks:
        hook.remove()
    return scales
