"""Converting a torch encoder to ONNX with int8 weights."""

import logging
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from punwright.runtime.batches import Batch, pad
from punwright.runtime.encoder import GRAPH_FILE, INFO_FILE, TOKENIZER_FILE, EncoderInfo
from punwright.runtime.network import Network
from punwright.runtime.smoothing import PROBES, smooth_encoder
from punwright.runtime.tokens import uncut

# A matrix with fewer outputs is a head: cheap to run, and sensitive to rounding.
_FEWEST_QUANTISED_OUTPUTS = 16


class _HalfTable(torch.nn.Module):
    """A base model's token vectors would be two thirds of its memory."""

    def __init__(self, table: torch.Tensor) -> None:
        super().__init__()
        self.table = torch.nn.Buffer(table.detach().half())

    def forward(self, ids: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.embedding(ids, self.table).float()


def export_encoder(kind: type[Network], source: Path, out: Path) -> None:
    network = kind.load(source)
    tokenizer = uncut(network.tokenizer.backend_tokenizer)
    info = EncoderInfo(
        network=f"{kind.__module__}:{kind.__name__}",
        source=source,
        window=network.window,
        pad_id=network.tokenizer.pad_token_id,
    )
    rows = [
        {"input_ids": probe.ids, **dict.fromkeys(network.extra_inputs, probe.attention_mask)}
        for probe in tokenizer.encode_batch(PROBES)
    ]
    probes = pad(rows, info.pad_id)
    smooth_encoder(network, probes)
    for name, module in list(network.named_modules()):
        if name.endswith(".word_embeddings"):
            network.set_submodule(name, _HalfTable(module.get_parameter("weight")).eval())

    # Both libraries give advice that is meant for their own developers.
    logging.disable(logging.WARNING)
    try:
        with warnings.catch_warnings(action="ignore"):
            _quantise(_to_onnx(network, probes), out / GRAPH_FILE)
    finally:
        logging.disable(logging.NOTSET)
    tokenizer.save(str(out / TOKENIZER_FILE))
    (out / INFO_FILE).write_text(info.model_dump_json())


def _to_onnx(network: Network, sample: Batch) -> onnx.ModelProto:
    axes = {0: torch.export.Dim.DYNAMIC, 1: torch.export.Dim.DYNAMIC}
    program = torch.onnx.export(
        network,
        kwargs={name: torch.from_numpy(array) for name, array in sample.items()},
        dynamic_shapes=dict.fromkeys(sample, axes),
        verbose=False,
    )
    assert program is not None
    return program.model_proto


def _quantise(model: onnx.ModelProto, target: Path) -> None:
    wide = {
        weight.name
        for weight in model.graph.initializer
        if len(weight.dims) == 2 and min(weight.dims) >= _FEWEST_QUANTISED_OUTPUTS
    }
    layers = [n.name for n in model.graph.node if n.op_type == "MatMul" and n.input[1] in wide]
    # The quantiser transposes some weights, and then trips over their recorded shapes.
    del model.graph.value_info[:]
    quantize_dynamic(
        model,
        target,
        nodes_to_quantize=layers,
        per_channel=True,
        weight_type=QuantType.QInt8,
        # Weights in a file of their own are mapped, not read, and workers share their pages.
        use_external_data_format=True,
    )
