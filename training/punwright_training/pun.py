"""Training the pun model."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from punwright.models.manifest import PUN_THRESHOLD
from punwright.runtime.tokens import NO_WORD, tokenize
from punwright.text import text_key
from punwright_classify.network import PunNetwork
from punwright_classify.verdict import read_verdict
from punwright_training.datasets import PunExample, read_pun_examples
from punwright_training.loop import Predict, Sample, Task
from punwright_training.metrics import pun_scores

_UNKNOWN = -1.0
# Everyday sentences per epoch, as a share of the labelled rows.
_EVERYDAY_SHARE = 0.25
_RETYPED_SHARE = 0.2


class PunTask(Task[PunExample]):
    network = PunNetwork

    def __init__(self, everyday: Sequence[str] = ()) -> None:
        """`everyday` sentences hold no pun. Without them, anything but a proverb looks like one."""
        self._everyday = everyday

    def read(self, path: Path) -> list[PunExample]:
        return read_pun_examples(path)

    def epoch(
        self,
        examples: list[PunExample],
        held_out: set[str],
        tokenizer: Tokenizer,
        rng: random.Random,
    ) -> list[Sample]:
        count = min(int(len(examples) * _EVERYDAY_SHARE), len(self._everyday))
        everyday = [
            PunExample(text, False)
            for text in rng.sample(self._everyday, count)
            if text_key(text) not in held_out
        ]
        return [_sample(_retyped(example, rng), tokenizer) for example in examples + everyday]

    def loss(
        self, outputs: Sequence[Tensor], per_token: dict[str, Tensor], per_text: Tensor
    ) -> Tensor:
        is_pun, location, heterographic = outputs
        gold = per_token["pun_word"].bool()
        loss = binary_cross_entropy_with_logits(is_pun, per_text[:, 0])
        if (located := gold.any(1)).any():
            shares = location.masked_fill(~per_token["in_word"].bool(), -1e4).log_softmax(1)
            loss = loss - shares.masked_fill(~gold, -1e4).logsumexp(1)[located].sum() / len(gold)
        if (known := located & (per_text[:, 1] != _UNKNOWN)).any():
            logits = (heterographic * gold).sum(1)[known] / gold.sum(1)[known]
            kind = binary_cross_entropy_with_logits(logits, per_text[known, 1], reduction="sum")
            loss = loss + kind / len(gold)
        return loss

    def score(
        self, examples: list[PunExample], tokenizer: Tokenizer, predict: Predict
    ) -> tuple[float, dict[str, float]]:
        tokens = [tokenize(tokenizer, example.text) for example in examples]
        verdicts = list(map(read_verdict, tokens, predict([{"input_ids": t.ids} for t in tokens])))
        scores = pun_scores(
            examples,
            [verdict.probability >= PUN_THRESHOLD for verdict in verdicts],
            [(verdict.start, verdict.end) for verdict in verdicts],
        )
        return scores["f1"] + scores.get("location", 0), scores


def _retyped(example: PunExample, rng: random.Random) -> PunExample:
    """People drop capitals and the last full stop, and the verdict should not care."""
    text = example.text
    if rng.random() < _RETYPED_SHARE and text.isascii():
        text = text.lower()
    if rng.random() < _RETYPED_SHARE:
        text = text.rstrip(" .!")
    return replace(example, text=text)


def _sample(example: PunExample, tokenizer: Tokenizer) -> Sample:
    tokens = tokenize(tokenizer, example.text)
    per_token = {
        "in_word": [int(number != NO_WORD) for number in tokens.word_numbers],
        "pun_word": tokens.mask(*example.span or (0, 0)),
    }
    kind = _UNKNOWN if example.heterographic is None else float(example.heterographic)
    return {"input_ids": tokens.ids}, per_token, [float(example.is_pun), kind]
