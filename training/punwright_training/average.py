"""Several trained models as one, which costs no more to run and errs less than any of them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save

from punwright.console import say
from punwright.errors import InvalidInput
from punwright.lexicon.vectors import WordVectors
from punwright.models.manifest import MANIFEST_FILE, WEIGHTS_FILE, Manifest, read_versioned
from punwright.models.store import ModelStore
from punwright.runtime.batches import run_in_batches
from punwright.runtime.tokens import uncut
from punwright.runtime.torch_backend import torch_backend
from punwright_training.card import require_empty, write_average_card
from punwright_training.funniness import FunninessTask
from punwright_training.options import Columns
from punwright_training.pun import PunTask
from punwright_training.seen import join_seen
from punwright_training.task import Task


def average(
    folders: Sequence[Path],
    dev: Sequence[Path],
    out: Path,
    store: ModelStore,
    *,
    threshold: float | None,
    command: str,
) -> None:
    require_empty(out)
    first, *others = (Manifest(**read_versioned(folder / MANIFEST_FILE)) for folder in folders)
    members = [load_file(folder / WEIGHTS_FILE) for folder in folders]
    bases = {(each.task, each.encoder, each.revision) for each in (first, *others)}
    if first.task == "iben" or len(bases) > 1 or len({frozenset(each) for each in members}) > 1:
        raise InvalidInput(
            "the models must be pun or funniness models of one task, encoder and kind"
        )
    task: Task[Any] = FunninessTask()
    if first.task == "pun":
        task = PunTask(threshold=threshold)
        if first.calibration.topic:
            store.pull("vectors")
            task.vectors = WordVectors(store.default("vectors").folder)
    examples = {path.name: task.read(path, Columns()) for path in dev}

    out.mkdir(parents=True, exist_ok=True)
    (out / WEIGHTS_FILE).write_bytes(
        save({n: _mean(n, [m[n] for m in members]) for n in members[0]})
    )
    first.write(out)
    join_seen(out, folders)
    network = task.network.load(out)
    tokenizer, backend = uncut(network.tokenizer.backend_tokenizer), torch_backend(network, "cpu")
    predict = partial(
        run_in_batches, backend, pad_id=network.tokenizer.pad_token_id, max_tokens=512
    )
    judgement = task.judge(examples, tokenizer, predict)
    first.model_copy(update=judgement.fitted).write(out)
    write_average_card(first.task, out, folders, command, judgement.scores)
    say("Dev: " + ", ".join(f"{name} {x:.3f}" for name, x in judgement.scores.items()))
    say(f"The model is in {out}.")


def _mean(name: str, weights: list[torch.Tensor]) -> torch.Tensor:
    """LoRA factors are put side by side, so that their product is the mean of the products."""
    if name.endswith(".down"):
        return torch.cat(weights)
    if name.endswith(".up"):
        return torch.cat(weights, 1) / len(weights)
    return torch.stack(weights).float().mean(0).half()
