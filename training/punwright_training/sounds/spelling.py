"""Training the pronunciation guesser on CMUdict."""

import json
import math
import random
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor, nn

from punwright.console import progress_bar
from punwright_phonetic.phonemes import Sound, bare, spell_out, stresses
from punwright_phonetic.spelling import (
    HISTORY,
    NETWORK_FILE,
    SPELLING_FILE,
    LetterSounds,
    Speller,
    input_rows,
    letter_windows,
    split_by_letter,
)

_HELD_OUT_SHARE = 0.02
_ALIGNING_ROUNDS, _ALIGNING_SAMPLE = 4, 15_000
_FEWEST_USES = 15
_WIDTH, _BATCH, _LEARNING_RATE = 384, 1024, 6e-3


class _Network(nn.Module):
    def __init__(self, inputs: int, chunks: int) -> None:
        super().__init__()
        self.inputs = nn.EmbeddingBag(inputs, _WIDTH, mode="sum")
        nn.init.normal_(self.inputs.weight, std=0.1)
        self.hidden = nn.Linear(_WIDTH, _WIDTH)
        self.output = nn.Linear(_WIDTH, chunks)

    def forward(self, rows: Tensor) -> Tensor:
        logits: Tensor = self.output(self.hidden(self.inputs(rows).relu()).relu())
        return logits


def train_speller(
    dictionary: Mapping[str, list[Sound]], out: Path, epochs: int, seed: int
) -> dict[str, float]:
    rng = random.Random(seed)
    torch.manual_seed(seed)
    held_out = set(rng.sample(sorted(dictionary), math.ceil(len(dictionary) * _HELD_OUT_SHARE)))
    entries = [(w, sound) for w in dictionary if w not in held_out for sound in dictionary[w]]
    table = _letter_sounds(rng.sample(entries, min(len(entries), _ALIGNING_SAMPLE)))
    split = [(w, parts) for w, sound in entries if (parts := split_by_letter(w, sound, table))]
    uses = Counter(chunk for _, parts in split for chunk in parts)
    chunks = {chunk: n for n, chunk in enumerate(c for c in uses if uses[c] >= _FEWEST_USES)}

    network = _fit(*_examples(split, chunks), len(chunks), epochs)
    (out / NETWORK_FILE).write_bytes(save({n: w.half() for n, w in network.state_dict().items()}))
    letters: dict[str, dict[str, float]] = {}
    for (letter, chunk), score in sorted(table.items()):
        letters.setdefault(letter, {})[spell_out(chunk)] = round(score, 2)
    stored = {"chunks": list(map(spell_out, chunks)), "letters": letters}
    (out / SPELLING_FILE).write_text(json.dumps(stored) + "\n", "utf-8")

    speller = Speller(out)
    guesses = [(speller.guess(word), dictionary[word]) for word in held_out]
    return {
        "every phoneme right": float(
            np.mean([bare(guess) in map(bare, known) for guess, known in guesses])
        ),
        "every phoneme and stress right": float(
            np.mean([guess in known for guess, known in guesses])
        ),
    }


def _letter_sounds(entries: list[tuple[str, Sound]]) -> LetterSounds:
    """Start from words with a phoneme per letter, then align everything and count again."""
    counts = Counter(
        (letter, bare(sound[n : n + 1]))
        for word, sound in entries
        if len(word) == len(sound)
        for n, letter in enumerate(word)
    )
    for letter, count in Counter(letter for letter, _ in counts.elements()).items():
        counts[letter, b""] = count // 10 + 1
    for _ in range(_ALIGNING_ROUNDS):
        table = _log_shares(counts)
        counts = Counter(
            pair
            for word, sound in entries
            for pair in zip(
                word, map(bare, split_by_letter(word, sound, table) or ()), strict=False
            )
        )
    return _log_shares(counts)


def _log_shares(counts: Counter[tuple[str, Sound]]) -> LetterSounds:
    totals = Counter(letter for letter, _ in counts.elements())
    return {pair: math.log(n / totals[pair[0]]) for pair, n in counts.items() if n > 1}


def _examples(
    split: list[tuple[str, list[Sound]]], chunks: Mapping[Sound, int]
) -> tuple[Tensor, Tensor]:
    windows, history, has_stress, targets = [], [], [], []
    for word, parts in split:
        if all(part in chunks for part in parts):
            chosen = [chunks[part] + 1 for part in parts] + [0] * HISTORY
            windows.append(letter_windows(word))
            for n, part in enumerate(parts):
                history.append(chosen[n + 1 : n + 1 + HISTORY])
                has_stress.append(b"1" in stresses(b"".join(parts[n + 1 :])))
                targets.append(chunks[part])
    rows = input_rows(np.concatenate(windows), np.array(history), np.array(has_stress), len(chunks))
    return torch.from_numpy(rows), torch.tensor(targets)


def _fit(rows: Tensor, targets: Tensor, chunk_count: int, epochs: int) -> _Network:
    network = _Network(int(rows.max()) + 1, chunk_count)
    batches = [
        batch for _ in range(epochs) for batch in torch.split(torch.randperm(len(rows)), _BATCH)
    ]
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, len(batches))
    with progress_bar() as bar:
        for batch in bar.track(batches, description="Pronunciations"):
            torch.autograd.backward(
                nn.functional.cross_entropy(network(rows[batch]), targets[batch])
            )
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
    return network
