"""Training the pun model."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from punwright.lexicon.vectors import WordVectors
from punwright.models.store import ModelStore
from punwright.runtime.tuned import TunedNetwork
from punwright_classify.network import PunNetwork
from punwright_classify.passages import pun_tokens
from punwright_training.calibration import judge_puns
from punwright_training.datasets import read_pun_examples
from punwright_training.examples import PunExample
from punwright_training.options import Columns
from punwright_training.ruins import Edits, edited, make_edits
from punwright_training.splits import Lookalikes
from punwright_training.task import Judgement, Predict, Sample, Task

_UNKNOWN, _IMPOSSIBLE = -1.0, -1e4
# Per epoch: everyday texts as a share of the labelled rows, and the share of the extra rows used.
_EVERYDAY_SHARE = 0.5
_EXTRA_SHARE = 0.6
_HARMLESS_SHARE = 0.5
_SECOND_RUIN_SHARE = 0.5
# Fluent, literal words are the hardest to tell from a pun.
_KIND_WEIGHTS = {"on_topic": 3.5, "plausible": 2}
_RETYPED_SHARE = 0.15
_ACCOMPANIED_SHARE = 0.05


class _PunObjective(Task[PunExample]):
    network = PunNetwork
    # If so, the text head alone gives the verdict.
    as_published = False
    vectors: WordVectors | None = None
    threshold: float | None = None

    def read(self, path: Path, columns: Columns) -> list[PunExample]:
        return read_pun_examples(path, columns)

    def loss(
        self, outputs: Sequence[Tensor], per_token: dict[str, Tensor], per_text: Tensor
    ) -> Tensor:
        """The text head learns what looks like a pun. The pointer picks its word, or nothing."""
        looks_like_pun, pointer, heterographic = outputs
        is_pun, is_ruined, kind = per_text.T
        gold = per_token["pun_word"]
        located, any_word = gold.any(1), pointed_at(pointer, per_token["in_word"])
        # Where a file names no pun word, pointing at any word is right.
        right_word = pointed_at(pointer, gold).where(located, any_word)
        loss: Tensor = softplus(any_word) - is_pun * right_word
        loss += binary_cross_entropy_with_logits(
            looks_like_pun, is_pun + is_ruined, reduction="none"
        )
        has_kind = located & (kind != _UNKNOWN)
        return loss.add(kind_loss(heterographic, gold, kind) * has_kind / 2).mean()

    def judge(
        self, dev: Mapping[str, list[PunExample]], tokenizer: Tokenizer, predict: Predict
    ) -> Judgement:
        return judge_puns(
            dev, tokenizer, predict, self.vectors, self.threshold, as_published=self.as_published
        )


class PaperTask(_PunObjective):
    """Cross-entropy on the rows as they are given."""

    as_published = True

    def begin(self, network: TunedNetwork) -> None:
        assert isinstance(network, PunNetwork)
        network.words_tune_encoder = False

    def prepare(self, examples: list[PunExample], held_out: Lookalikes, scratch: Path) -> list[str]:
        return []

    def epoch(
        self,
        examples: list[PunExample],
        extra: list[PunExample],
        tokenizer: Tokenizer,
        rng: random.Random,
    ) -> list[list[Sample]]:
        return [[sample(example, tokenizer)] for example in examples + extra]


class PunTask(_PunObjective):
    """Rows that are built so that only the pun itself tells them apart."""

    def __init__(
        self,
        everyday: Sequence[str] = (),
        store: ModelStore | None = None,
        threshold: float | None = None,
    ) -> None:
        """`everyday` texts hold no pun. With a `store`, puns are also shown ruined."""
        self._everyday, self._store, self.threshold = everyday, store, threshold
        self._edits: dict[str, Edits] = {}

    def prepare(self, examples: list[PunExample], held_out: Lookalikes, scratch: Path) -> list[str]:
        self._everyday = [text for text in self._everyday if text not in held_out]
        if self._store and any(example.span for example in examples):
            editable = [example for example in examples if example.span or not example.is_pun]
            self._edits = make_edits(editable, self._store, scratch)
            self.vectors = WordVectors(self._store.default("vectors").folder)
        return self._everyday

    def epoch(
        self,
        examples: list[PunExample],
        extra: list[PunExample],
        tokenizer: Tokenizer,
        rng: random.Random,
    ) -> list[list[Sample]]:
        count = min(int(len(examples) * _EVERYDAY_SHARE), len(self._everyday))
        rows = [
            *examples,
            *rng.sample(extra, round(len(extra) * _EXTRA_SHARE)),
            *(PunExample(text, False) for text in rng.sample(self._everyday, count)),
        ]
        groups = (restyled([*self._copies(row, rng)], rng, self._everyday) for row in rows)
        return [[sample(each, tokenizer) for each in group] for group in groups]

    def _copies(self, example: PunExample, rng: random.Random) -> Iterator[PunExample]:
        """They share a batch, where all that they have in common cancels out."""
        yield example
        edits = self._edits.get(example.text, Edits({}, {}))
        wanted = (
            (edits.ruined, 1 + (rng.random() < _SECOND_RUIN_SHARE)),
            (edits.harmless, int(rng.random() < _HARMLESS_SHARE)),
        )
        for texts, count in wanted:
            weights = [_KIND_WEIGHTS.get(kind, 1) for kind in texts]
            for kind in rng.choices(list(texts), weights, k=count) if texts else ():
                if copy := edited(example, rng.choice(texts[kind]), ruined=texts is edits.ruined):
                    yield copy


def restyled(
    copies: list[PunExample], rng: random.Random, neighbours: Sequence[str] = ()
) -> list[PunExample]:
    """Capitals, the last full stop and a neighbouring sentence should not sway the verdict."""
    change_case = rng.choice((str.lower, str.lower, str.title))
    is_recased, is_unstopped = (rng.random() < _RETYPED_SHARE for _ in range(2))
    before = after = ""
    if neighbours and rng.random() < _ACCOMPANIED_SHARE:
        other = f"{rng.choice(neighbours).rstrip('.')}."
        before, after = rng.choice(((f"{other} ", ""), ("", f" {other}")))

    def restyle(example: PunExample) -> PunExample:
        text = change_case(example.text) if is_recased and example.text.isascii() else example.text
        text = text.rstrip(" .!") if is_unstopped and not after else text
        span = example.span and (example.span[0] + len(before), example.span[1] + len(before))
        return replace(example, text=before + text + after, span=span)

    return list(map(restyle, copies))


def pointed_at(pointer: Tensor, tokens: Tensor) -> Tensor:
    """The log odds that the pun is one of these tokens."""
    return pointer.masked_fill(~tokens.bool(), _IMPOSSIBLE).logsumexp(1)


def kind_loss(heterographic: Tensor, word: Tensor, kind: Tensor) -> Tensor:
    logit = (heterographic * word).sum(1) / word.sum(1).clamp(min=1)
    return binary_cross_entropy_with_logits(logit, kind, reduction="none")


def sample(example: PunExample, tokenizer: Tokenizer) -> Sample:
    tokens = pun_tokens(tokenizer, example.text)
    per_token = {
        "in_word": tokens.mask(0, len(example.text)),
        "pun_word": tokens.mask(*example.span or (0, 0)),
    }
    kind = _UNKNOWN if example.heterographic is None else float(example.heterographic)
    per_text = [float(example.is_pun), float(example.is_ruined), kind]
    return {"input_ids": tokens.ids}, per_token, per_text
