"""A causal language model on CTranslate2: int8 on a CPU, half precision on CUDA."""

import re
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import ctranslate2

from punwright.runtime.device import compute_type, generation_threads, resolve_generation_device
from punwright.runtime.tokens import uncut
from punwright.settings import Settings

# The weights as each device wants them, since quantising takes seconds at every start.
STORED_AS = {"cpu": "int8", "cuda": "float16"}
TOKENIZER_FILE = "tokenizer.json"
_PROMPT_TOKENS = 96
# On a CPU, a decoding step costs much the same for one text as for dozens.
_BATCH_SIZE = {"cpu": 64, "cuda": 256}
# Scoring holds 200 kB of logits for each token.
_SCORED_AT_ONCE = 8
_SENTENCE_END = re.compile(r"[.!?\n]")


def batch_size(model: Any, count: int, most: int) -> int:
    """Small enough to give each of a model's threads a batch."""
    threads = getattr(model, "num_generators", None) or model.num_translators
    return int(min(max(-(-count // threads), 1), most))


class Generator:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self.device = resolve_generation_device(settings.device)
        self.tokenizer = uncut(folder / TOKENIZER_FILE)
        self.model = ctranslate2.Generator(
            str(folder / STORED_AS[self.device]),
            self.device,
            compute_type=compute_type(self.device),
            **generation_threads(self.device, settings.cores),
        )
        pieces = self.tokenizer.decode_batch([[n] for n in range(self.tokenizer.get_vocab_size())])
        # Special tokens decode to nothing.
        self._ends = [
            n for n, piece in enumerate(pieces) if not piece or _SENTENCE_END.search(piece)
        ]

    def fluency(self, texts: Sequence[str]) -> list[float]:
        """Each text's mean log probability per token."""
        rows = [each.tokens for each in self.tokenizer.encode_batch([f"\n{t}" for t in texts])]
        size = batch_size(self.model, len(rows), _SCORED_AT_ONCE)
        scored = self.model.score_batch(rows, max_batch_size=size) if rows else []
        return [fmean(each.log_probs) for each in scored]

    def finish_sentences(self, prompts: Sequence[str], most_tokens: int) -> list[str]:
        """Each prompt's greedy continuation, up to the end of its sentence."""
        starts = [e.tokens[-_PROMPT_TOKENS:] for e in self.tokenizer.encode_batch(list(prompts))]
        results = self.model.generate_batch(
            starts,
            max_batch_size=batch_size(self.model, len(starts), _BATCH_SIZE[self.device]),
            include_prompt_in_result=False,
            max_length=most_tokens,
            end_token=self._ends,
            return_end_token=True,
            no_repeat_ngram_size=3,
        )
        return self.tokenizer.decode_batch([result.sequences_ids[0] for result in results])
