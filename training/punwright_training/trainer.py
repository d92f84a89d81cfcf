"""The gradient steps that every task shares: LoRA or the whole encoder, and new heads."""

import random
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Generic

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor

from punwright.allocator import keep_freed_memory
from punwright.errors import InvalidInput
from punwright.models.hub import checkpoint_folder
from punwright.models.manifest import Manifest
from punwright.runtime.batches import Features, Outputs, pad, run_in_batches
from punwright.runtime.device import resolve_device
from punwright.runtime.tokens import uncut
from punwright.runtime.torch_backend import torch_backend
from punwright.settings import Device
from punwright_training.examples import E
from punwright_training.options import Recipe
from punwright_training.task import Sample, Task

_LORA_SCALE = 2
_WARM_UP_SHARE = 0.06


class Trainer(Generic[E]):
    def __init__(self, task: Task[E], recipe: Recipe, device: Device) -> None:
        self.task, self.recipe, self.device = task, recipe, resolve_device(device)
        keep_freed_memory()
        torch.manual_seed(recipe.seed)
        is_local = Path(recipe.encoder).is_dir()
        encoder = str(Path(recipe.encoder).resolve()) if is_local else recipe.encoder
        checkpoint = checkpoint_folder(encoder)
        self.manifest = Manifest(
            task=task.network.task, encoder=encoder, revision=None if is_local else checkpoint.name
        )
        self.network = task.network(checkpoint)
        task.begin(self.network)
        self.tokenizer = uncut(self.network.tokenizer.backend_tokenizer)
        self._is_mixed = has_fast_bf16(self.device)
        if self.device == "cpu":
            # Fused attention has no quick backward pass there.
            self.network.encoder.set_attn_implementation("eager")
        if recipe.rank:
            self._adapt()
        self.network.to(self.device)
        self.tuned = {n: p for n, p in self.network.named_parameters() if p.requires_grad}
        self.optimizer = (torch.optim.Adam if recipe.as_published else torch.optim.AdamW)(
            self.tuned.values(), recipe.learning_rate, weight_decay=recipe.weight_decay, fused=True
        )

    def batches(self, examples: list[E], extra: list[E], epoch: int) -> list[list[Sample]]:
        """The same for the same epoch, so that a run can resume in the middle of one."""
        rng = random.Random(f"{self.recipe.seed}:{epoch}")
        is_last = epoch + 1 == self.recipe.epochs > 1
        groups = self.task.epoch(examples, [] if is_last else extra, self.tokenizer, rng)
        fitting = [group for group in groups if max(map(_length, group)) <= self.network.window]
        if not fitting:
            raise InvalidInput(f"every training text has over {self.network.window} tokens")
        # The jitter mixes neighbouring lengths, so that batches differ between epochs.
        fitting.sort(key=lambda group: max(map(_length, group)) + rng.uniform(0, 2))
        batches: list[list[Sample]] = [[]]
        for group in fitting:
            if len(batches[-1]) >= self.recipe.batch_size:
                batches.append([])
            batches[-1] += group
        rng.shuffle(batches)
        return batches

    def run_epoch(self, batches: list[list[Sample]], epoch: int, start: int = 0) -> Iterator[int]:
        """Yields how many of the batches are done, after each."""
        for number in range(start, len(batches)):
            if not self.recipe.as_published:
                done = (epoch + (number + 0.5) / len(batches)) / self.recipe.epochs
                share = min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE))
                self.optimizer.param_groups[0]["lr"] = self.recipe.learning_rate * share
            self._step(batches[number])
            yield number + 1

    def predict(self, rows: Sequence[Features]) -> list[Outputs]:
        if any(len(row["input_ids"]) > self.network.window for row in rows):
            raise InvalidInput(f"a dev text has over {self.network.window} tokens")
        backend = torch_backend(self.network.eval(), self.device)
        with self._precision():
            return run_in_batches(backend, rows, self.network.tokenizer.pad_token_id, 1024)

    def weights(self) -> dict[str, Tensor]:
        """What was learned, as a model's weights file holds it."""
        weights = {}
        for name, value in self.tuned.items():
            stored = name.replace("lora_A.default.weight", "down")
            stored = stored.replace("lora_B.default.weight", "up")
            scale = _LORA_SCALE if stored.endswith(".up") else 1
            weights[stored] = (value.detach() * scale).half().cpu()
        return weights

    def _adapt(self) -> None:
        rank, encoder = self.recipe.rank, self.network.encoder
        lora = LoraConfig(r=rank, lora_alpha=rank * _LORA_SCALE, target_modules="all-linear")
        inject_adapter_in_model(lora, encoder)
        for name, module in encoder.named_modules():
            if isinstance(module, torch.nn.Dropout):
                # The low rank holds the model back enough, and dropout takes a third of the time.
                module.p = 0
            elif name.endswith(".base_layer") and self._is_mixed:
                # Frozen weights would otherwise be rounded anew at every step.
                module.bfloat16()

    def _step(self, batch: list[Sample]) -> None:
        self.network.train()
        with self._precision():
            outputs = self.network(**self._tensors([inputs for inputs, _, _ in batch]))
        self.task.loss(
            [output.float() for output in outputs],
            self._tensors([{**inputs, **per_token} for inputs, per_token, _ in batch]),
            torch.tensor([per_text for _, _, per_text in batch], device=self.device),
        ).backward()  # type: ignore[no-untyped-call]
        if not self.recipe.as_published:
            torch.nn.utils.clip_grad_norm_(self.tuned.values(), 1.0, foreach=True)
        self.optimizer.step()
        self.optimizer.zero_grad()

    def _precision(self) -> AbstractContextManager[Any]:
        return torch.autocast(self.device, torch.bfloat16, enabled=self._is_mixed)

    def _tensors(self, rows: Sequence[Features]) -> dict[str, Tensor]:
        padded = pad(rows, self.network.tokenizer.pad_token_id)
        return {name: torch.from_numpy(array).to(self.device) for name, array in padded.items()}


def has_fast_bf16(device: str) -> bool:
    """Emulated bfloat16 is many times slower than full precision."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def _length(sample: Sample) -> int:
    return len(sample[0]["input_ids"])
