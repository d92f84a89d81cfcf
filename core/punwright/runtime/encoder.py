"""A converted encoder at work: ONNX Runtime int8 on a CPU, torch in half precision on CUDA."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import compress
from pathlib import Path
from pkgutil import resolve_name

import onnxruntime
from pydantic import BaseModel

from punwright.errors import item_error
from punwright.handlers import Result
from punwright.runtime.batches import Backend, Features, Outputs, paired_budget, run_in_batches
from punwright.runtime.device import has_vnni, resolve_device
from punwright.runtime.tokens import uncut
from punwright.settings import Settings

GRAPH_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
INFO_FILE = "encoder.json"

# A CPU gains little from large batches, and pays for their padding.
_BATCH_TOKENS = {"cpu": 256, "cuda": 16_384}
_LEAST_TOKENS = 32


class EncoderInfo(BaseModel):
    network: str
    source: Path
    window: int
    pad_id: int


class Encoder:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self._info = EncoderInfo.model_validate_json((folder / INFO_FILE).read_text())
        self.window = self._info.window
        self.tokenizer = uncut(folder / TOKENIZER_FILE)
        self.device = resolve_device(settings.device)
        self._pool = None
        if self.device == "cuda":
            self._backend = _cuda_backend(self._info)
        else:
            self._backend = _onnx_backend(folder / GRAPH_FILE)
            self._pool = ThreadPoolExecutor(settings.cores)

    def run(self, rows: Sequence[Features], *, alone: bool = False) -> list[Outputs]:
        """A row's outputs depend slightly on its batchmates, unless each runs `alone`."""
        budget = 1 if alone else _BATCH_TOKENS[self.device]
        if self._pool and not alone and len(rows) > 1:
            # In pairs whatever the number of cores, which must not change the results.
            budget = paired_budget(rows, _LEAST_TOKENS, budget)
        return run_in_batches(self._backend, rows, self._info.pad_id, budget, self._pool)

    def run_fitting(self, rows: Sequence[Features]) -> list[Outputs | None]:
        """Like `run`, with None for a row that is longer than the window."""
        fits = [len(row["input_ids"]) <= self.window for row in rows]
        outputs = iter(self.run(list(compress(rows, fits))))
        return [next(outputs) if fit else None for fit in fits]

    def too_long(self) -> Result:
        return item_error("too_long", f"the text has over {self.window} tokens; split it")


def _onnx_backend(graph: Path) -> Backend:
    options = onnxruntime.SessionOptions()
    # A batch on each core beats all cores on one batch, and no thread ever waits for another
    # whose core a different worker has taken.
    options.intra_op_num_threads = 1
    # Without VNNI instructions, x86 sums of int8 products would overflow. The cure halves the
    # speed, and ONNX Runtime would apply it to processors that have them too.
    if not has_vnni():
        options.add_session_config_entry("session.x64quantprecision", "1")
    session = onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        # The fused step is several times slower than the two that it replaces.
        disabled_optimizers=["SkipLayerNormFusion"],
    )
    return lambda batch: list(session.run(None, batch))


def _cuda_backend(info: EncoderInfo) -> Backend:
    from punwright.runtime.torch_backend import torch_backend

    return torch_backend(resolve_name(info.network).load(info.source).half().cuda(), "cuda")
