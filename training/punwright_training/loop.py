"""The training loop that every task shares: LoRA on the encoder, and new heads."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, Generic

import torch
from peft import LoraConfig, inject_adapter_in_model
from safetensors.torch import save
from tokenizers import Tokenizer
from torch import Tensor

from punwright.console import progress_bar, say
from punwright.errors import InvalidInput
from punwright.models.hub import checkpoint_folder
from punwright.models.manifest import WEIGHTS_FILE, Manifest
from punwright.runtime.batches import Features, Outputs, pad, run_in_batches
from punwright.runtime.device import resolve_device
from punwright.runtime.tokens import uncut
from punwright.runtime.torch_backend import torch_backend
from punwright.runtime.tuned import TunedNetwork
from punwright_training.card import require_empty, write_card
from punwright_training.datasets import E, held_out_keys, without
from punwright_training.options import TrainOptions

Predict = Callable[[Sequence[Features]], list[Outputs]]
# A network's inputs for one text, its targets per token, and its targets for the whole text.
Sample = tuple[Features, Features, list[float]]

_LORA_SCALE = 2
_WARM_UP_SHARE = 0.08


class Task(ABC, Generic[E]):
    """What differs between training one model and another."""

    network: ClassVar[type[TunedNetwork]]

    @abstractmethod
    def read(self, path: Path) -> list[E]: ...

    @abstractmethod
    def epoch(
        self, examples: list[E], held_out: set[str], tokenizer: Tokenizer, rng: random.Random
    ) -> list[Sample]: ...

    @abstractmethod
    def loss(
        self, outputs: Sequence[Tensor], per_token: dict[str, Tensor], per_text: Tensor
    ) -> Tensor: ...

    @abstractmethod
    def score(
        self, examples: list[E], tokenizer: Tokenizer, predict: Predict
    ) -> tuple[float, dict[str, float]]:
        """A figure that is higher for a better model, and the scores to report."""


def train(task: Task[E], options: TrainOptions) -> None:
    """Train, and keep in `options.out` the epoch that scores best on the dev file."""
    require_empty(options.out)
    dev = task.read(options.dev)
    held_out = held_out_keys([options.dev, *options.exclude])
    given = [example for path in options.files for example in task.read(path)]
    examples = without(given, held_out)
    if not examples:
        raise InvalidInput("every training text is also in --dev or --exclude")
    say(f"Training on {len(examples):,} rows; {len(given) - len(examples):,} more are held out.")

    torch.manual_seed(options.seed)
    rng = random.Random(options.seed)
    device = resolve_device(options.device)
    network, manifest = _new_network(task, options)
    network.to(device)
    tokenizer = uncut(network.tokenizer.backend_tokenizer)
    pad_id = network.tokenizer.pad_token_id
    optimizer = torch.optim.AdamW(
        [p for p in network.parameters() if p.requires_grad], options.learning_rate
    )

    def predict(rows: Sequence[Features]) -> list[Outputs]:
        if any(len(row["input_ids"]) > network.window for row in rows):
            raise InvalidInput(f"{options.dev} has a text of over {network.window} tokens")
        return run_in_batches(torch_backend(network.eval(), device), rows, pad_id, 2048)

    def tensors(rows: Sequence[Features]) -> dict[str, Tensor]:
        return {name: torch.from_numpy(a).to(device) for name, a in pad(rows, pad_id).items()}

    best = -float("inf")
    for epoch in range(options.epochs):
        samples = task.epoch(examples, held_out, tokenizer, rng)
        fitting = [s for s in samples if len(s[0]["input_ids"]) <= network.window]
        if epoch == 0 and len(fitting) < len(samples):
            say(f"Skipping {len(samples) - len(fitting)} texts of over {network.window} tokens.")
        batches = _shuffled_batches(fitting, options.batch_size, rng)
        network.train()
        with progress_bar() as bar:
            for step, batch in enumerate(bar.track(batches, description=f"Epoch {epoch + 1}")):
                done = (epoch + (step + 0.5) / len(batches)) / options.epochs
                rate = min(done / _WARM_UP_SHARE, (1 - done) / (1 - _WARM_UP_SHARE))
                optimizer.param_groups[0]["lr"] = options.learning_rate * rate
                with torch.autocast(device, torch.bfloat16, enabled=_has_fast_bf16(device)):
                    outputs = network(**tensors([inputs for inputs, _, _ in batch]))
                task.loss(
                    [output.float() for output in outputs],
                    tensors([{**inputs, **per_token} for inputs, per_token, _ in batch]),
                    torch.tensor([per_text for _, _, per_text in batch], device=device),
                ).backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
                optimizer.step()
                optimizer.zero_grad()

        merit, scores = task.score(dev, tokenizer, predict)
        say("Dev: " + ", ".join(f"{name} {value:.3f}" for name, value in scores.items()))
        if merit >= best:
            best = merit
            _save(network, manifest, options.out)
            write_card(manifest, options, len(examples), epoch + 1, scores)
    say(f"The model is in {options.out}.")


def _new_network(task: Task[E], options: TrainOptions) -> tuple[TunedNetwork, Manifest]:
    local = Path(options.encoder).is_dir()
    encoder = str(Path(options.encoder).resolve()) if local else options.encoder
    checkpoint = checkpoint_folder(encoder)
    network = task.network(checkpoint)
    lora = LoraConfig(
        r=options.rank, lora_alpha=options.rank * _LORA_SCALE, target_modules="all-linear"
    )
    inject_adapter_in_model(lora, network.encoder)
    manifest = Manifest(
        task=task.network.task,
        encoder=encoder,
        revision=None if local else checkpoint.name,
    )
    return network, manifest


def _has_fast_bf16(device: str) -> bool:
    """Emulated bfloat16 is many times slower than full precision."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())


def _shuffled_batches(samples: list[Sample], size: int, rng: random.Random) -> list[list[Sample]]:
    # The jitter mixes neighbouring lengths, so that batches differ between epochs.
    ordered = sorted(samples, key=lambda s: len(s[0]["input_ids"]) + rng.uniform(0, 4))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    rng.shuffle(batches)
    return batches


def _save(network: TunedNetwork, manifest: Manifest, out: Path) -> None:
    weights = {}
    for name, value in network.state_dict().items():
        if name.startswith("heads."):
            weights[name] = value
        elif name.endswith(".lora_A.default.weight"):
            weights[name.replace("lora_A.default.weight", "down")] = value
        elif name.endswith(".lora_B.default.weight"):
            weights[name.replace("lora_B.default.weight", "up")] = value * _LORA_SCALE
    out.mkdir(parents=True, exist_ok=True)
    (out / WEIGHTS_FILE).write_bytes(save({name: w.half().cpu() for name, w in weights.items()}))
    manifest.write(out)
