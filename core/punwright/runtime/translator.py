"""A sequence-to-sequence model on CTranslate2: int8 on a CPU, half precision on CUDA."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import ctranslate2
from pydantic import BaseModel
from sentencepiece import SentencePieceProcessor

from punwright.runtime.device import compute_type, generation_threads, resolve_generation_device
from punwright.runtime.generator import STORED_AS, TOKENIZER_FILE, batch_size
from punwright.runtime.tokens import uncut
from punwright.settings import Settings

INFO_FILE = "translator.json"
# Marian has a vocabulary for each language.
PIECE_FILES = ("source.spm", "target.spm")

_BATCH_SIZE = {"cpu": 16, "cuda": 128}
_END = "</s>"


class TranslatorInfo(BaseModel):
    architecture: Literal["marian", "pegasus", "t5"]
    window: int


class Translator:
    def __init__(self, folder: Path, settings: Settings) -> None:
        info = TranslatorInfo.model_validate_json((folder / INFO_FILE).read_text())
        # T5 does many tasks, and must be told which.
        self.needs_instruction = info.architecture == "t5"
        self.window = info.window
        self.device = resolve_generation_device(settings.device)
        self.model = ctranslate2.Translator(
            str(folder / STORED_AS[self.device]),
            self.device,
            compute_type=compute_type(self.device, overflows_float16=info.architecture == "t5"),
            **generation_threads(self.device, settings.cores),
        )
        self.pieces = (_MarianPieces if info.architecture == "marian" else _HubPieces)(folder)

    def translate(
        self, texts: Sequence[str], beams: int, avoiding: Sequence[str] = ()
    ) -> list[list[str]]:
        """Each text's whole outputs, best first, with none of the phrases in `avoiding`.

        A text that does not fit the window has none: cutting it would lose its ending.
        """
        sources = [self.pieces.split(text) for text in texts]
        fitting = [source for source in sources if len(source) <= self.window]
        results = iter(
            self.model.translate_batch(
                fitting,
                max_batch_size=batch_size(self.model, len(fitting), _BATCH_SIZE[self.device]),
                beam_size=beams,
                num_hypotheses=beams,
                max_decoding_length=min(2 * max(map(len, fitting), default=0) + 8, self.window),
                return_end_token=True,
                disable_unk=True,
                suppress_sequences=[self.pieces.split(phrase)[:-1] for phrase in avoiding],
            )
        )
        return [
            [self.pieces.join(out[:-1]) for out in next(results).hypotheses if out[-1:] == [_END]]
            if len(source) <= self.window
            else []
            for source in sources
        ]


class _HubPieces:
    def __init__(self, folder: Path) -> None:
        self._tokenizer: Any = uncut(folder / TOKENIZER_FILE)

    def split(self, text: str) -> list[str]:
        # The encoding's own tokens would show an unknown character, and not the unknown token.
        return [self._tokenizer.id_to_token(n) for n in self._tokenizer.encode(text).ids]

    def join(self, pieces: list[str]) -> str:
        return str(self._tokenizer.decode([self._tokenizer.token_to_id(p) for p in pieces])).strip()


class _MarianPieces:
    def __init__(self, folder: Path) -> None:
        self._source, self._target = (SentencePieceProcessor(str(folder / f)) for f in PIECE_FILES)

    def split(self, text: str) -> list[str]:
        return [*self._source.encode(text, out_type=str), _END]

    def join(self, pieces: list[str]) -> str:
        # A piece that only the source language has comes back with its word mark.
        return str(self._target.decode_pieces(pieces)).replace("▁", " ").strip()
