"""Training the explainer's three rankers: of targets, of senses, and of pairs of senses."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save
from torch import Tensor

from punwright.console import progress_bar, say
from punwright.errors import InvalidInput
from punwright.models.manifest import FORMAT_VERSION, MANIFEST_FILE, WEIGHTS_FILE
from punwright.models.store import ModelStore
from punwright.pipelines.classify import target_query
from punwright_classify.explain.ranker import Matrix, Ranker
from punwright_classify.explain.service import Evidence
from punwright_classify.explain.targets import target_features
from punwright_phonetic.service import PhoneticService
from punwright_training.card import require_empty, write_explainer_card
from punwright_training.datasets import read_pun_examples, read_texts
from punwright_training.examples import PunExample
from punwright_training.metrics import same_lemma
from punwright_training.seen import write_seen
from punwright_training.splits import Lookalikes, without

_UNITS, _PASSES, _BATCH, _DECAY, _RATE = 16, 10, 32, 0.3, 0.01
# Rankers from several starts are averaged, as one wider network.
_STARTS = 4
_DEV_SHARE = 5

# The features of some candidates, and which of them are right.
Choice = tuple[Matrix, list[bool]]


def train_explainer(
    files: Sequence[Path],
    exclude: Sequence[Path],
    out: Path,
    store: ModelStore,
    *,
    command: str,
    data_terms: str,
) -> None:
    require_empty(out)
    given = [example for path in files for example in read_pun_examples(path)]
    examples = [
        e
        for e in without(given, Lookalikes(read_texts(exclude)))
        if e.span and e.target and e.senses
    ]
    choices: dict[str, list[Choice]] = {"targets": [], "senses": [], "pairs": []}
    for name, choice in gather_choices(examples, store):
        choices[name].append(choice)
    weights: dict[str, Tensor] = {}
    scores = {}
    for name, rows in choices.items():
        if len(rows) < _DEV_SHARE:
            raise InvalidInput("too few rows have a `pun_word`, `kind`, `target` and `sense_keys`")
        rest = [row for place, row in enumerate(rows) if place % _DEV_SHARE]
        scores[name] = accuracy(fit(rest), rows[::_DEV_SHARE])
        say(f"{name}: {scores[name]:.3f} right, on a fifth of {len(rows):,} choices")
        weights |= {f"{name}.{part}": value.contiguous() for part, value in fit(rows).items()}
    out.mkdir(parents=True, exist_ok=True)
    (out / WEIGHTS_FILE).write_bytes(save(weights))
    (out / MANIFEST_FILE).write_text(json.dumps({"format_version": FORMAT_VERSION}) + "\n")
    write_seen(out, (example.text for example in examples))
    write_explainer_card(out, command, len(examples), data_terms, scores)
    say(f"The model is in {out}.")


def gather_choices(
    examples: Sequence[PunExample], store: ModelStore
) -> Iterator[tuple[str, Choice]]:
    for role in ("sounds", "masked_lm", "similarity"):
        store.pull(role)
    evidence, phonetic = Evidence(store), PhoneticService(store)
    with progress_bar() as bar:
        for example in bar.track(examples, description="Weighing candidates"):
            yield from _choices(example, evidence, phonetic)


def _choices(
    example: PunExample, evidence: Evidence, phonetic: PhoneticService
) -> Iterator[tuple[str, Choice]]:
    assert example.span
    assert example.target
    text, (start, end), judge = example.text, example.span, evidence.senses
    candidate = {"word": text[start:end], "start": start, "end": end}
    item = {"text": text, "candidate": candidate, "passage": (0, len(text))}
    (setting,) = evidence.judge.settings([item])
    targets = phonetic.targets([target_query(text, candidate)])[0]["targets"]
    is_other = bool(example.heterographic)
    right = [not is_other, *(is_other and same_lemma(t["word"], example.target) for t in targets)]
    yield "targets", (target_features(setting, targets, evidence.judge, evidence.wordnet), right)

    for word in (setting.word, example.target)[: 1 + is_other]:
        if len(senses := judge.candidates(setting, word)) < 2 + (not is_other):
            continue
        (context,) = judge.study(senses, [setting])
        single = judge.features(setting, senses, context)
        first, second = (np.array([s.key() in keys for s in senses]) for keys in example.senses)
        if is_other:
            yield "senses", (single, (first | second).tolist())
        else:
            apart = ~np.eye(len(senses), dtype=bool)
            both = np.outer(first, second) | np.outer(second, first)
            yield (
                "pairs",
                (judge.pair_features(setting, senses, single)[apart], both[apart].tolist()),
            )


def fit(choices: Sequence[Choice]) -> dict[str, Tensor]:
    """Softmax over each choice's candidates, with all the right ones counted together."""
    usable = [(torch.from_numpy(f), torch.tensor(right)) for f, right in choices if any(right)]
    pooled = torch.cat([features for features, _ in usable])
    mean, spread = pooled.mean(0), pooled.std(0).clamp(min=0.05)
    torch.manual_seed(0)
    inner = (torch.randn(len(mean), _STARTS * _UNITS) * 0.1).requires_grad_()
    bias, outer = (torch.randn(2, _STARTS * _UNITS) * 0.3).unbind()
    optimizer = torch.optim.AdamW(
        [inner, bias.requires_grad_(), outer.requires_grad_()], _RATE, weight_decay=_DECAY
    )
    steps = -(-_PASSES * len(usable) // _BATCH)
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = _RATE * (1 - step / steps)
        batch = [usable[n] for n in torch.randint(len(usable), [_BATCH])]
        features, right = (torch.cat(parts) for parts in zip(*batch, strict=True))
        owner = torch.repeat_interleave(torch.tensor([len(each) for _, each in batch]))
        hidden = torch.tanh((features - mean) / spread @ inner + bias) * outer
        odds = hidden.view(-1, _STARTS, _UNITS).sum(2).exp()
        total, on_right = (
            torch.zeros(_BATCH, _STARTS).index_add(0, owner, x)
            for x in (odds, odds * right[:, None])
        )
        (total.log() - on_right.log()).mean().backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        optimizer.zero_grad()
    with torch.no_grad():
        scaled = inner / spread[:, None]
        return {"inner": scaled, "bias": bias - mean @ scaled, "outer": outer / _STARTS}


def accuracy(weights: dict[str, Tensor], choices: Sequence[Choice]) -> float:
    ranker = Ranker(**{part: value.numpy() for part, value in weights.items()})
    return float(np.mean([right[ranker.scores(features).argmax()] for features, right in choices]))
