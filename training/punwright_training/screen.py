"""Distilling a pun model into its screen: a small student that settles the plainest texts."""

import random
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from tokenizers import Tokenizer
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from punwright.console import progress_bar
from punwright.lexicon.vectors import WordVectors
from punwright.models.entry import Entry
from punwright.models.manifest import SCREEN_FOLDER, Calibration, Manifest
from punwright.models.store import ModelStore
from punwright_classify.detector import Detector, Finding
from punwright_classify.network import PunNetwork
from punwright_classify.passages import distinct_prose
from punwright_classify.verdict import read_verdicts
from punwright_training.card import require_empty
from punwright_training.datasets import read_texts
from punwright_training.everyday import everyday_texts
from punwright_training.examples import PunExample
from punwright_training.loop import train
from punwright_training.options import Columns, TrainOptions
from punwright_training.pun import kind_loss, pointed_at, restyled, sample
from punwright_training.ruins import make_edits
from punwright_training.seen import join_seen
from punwright_training.splits import Lookalikes
from punwright_training.task import Judgement, Predict, Sample, Task

# The student's text head is taught the teacher's probability itself.
_CALIBRATION = Calibration(word=0)
_TEXTS_AT_ONCE = 1_024
_EDITS_PER_PUN = 4
_WORD_WEIGHT = 0.1
# Of the texts that the teacher flags in any one dev file, the share that the screen may lose.
_LOST_SHARE = 0.01


def train_screen(model: Path, options: TrainOptions, store: ModelStore, *, english: bool) -> None:
    """`options.out` becomes a copy of `model`, with the student inside it."""
    Manifest.read(model, "pun")
    out, student = options.out, options.out / SCREEN_FOLDER
    if not student.exists():
        require_empty(out)
    store.pull("vectors")
    folder = store.fetch(Entry(name="teacher", role="pun", path=model)).folder
    teacher = Detector(folder, store.settings, WordVectors(store.default("vectors").folder))
    train(ScreenTask(teacher, store if english else None), replace(options, out=student))
    for file in filter(Path.is_file, model.iterdir()):
        shutil.copyfile(file, out / file.name)
    join_seen(out, [model, student])


class ScreenTask(Task[PunExample]):
    network = PunNetwork

    def __init__(self, teacher: Detector, store: ModelStore | None) -> None:
        """With a `store`, the student also sees everyday texts, and edited copies of the puns."""
        self._teacher, self._store = teacher, store
        self._findings: dict[str, Finding] = {}
        self._further: list[str] = []

    def read(self, path: Path, columns: Columns) -> list[PunExample]:
        return [PunExample(text, False) for text in distinct_prose(read_texts([path], columns))]

    def prepare(self, examples: list[PunExample], held_out: Lookalikes, scratch: Path) -> list[str]:
        given = self._taught(example.text for example in examples)
        if self._store:
            rng, further = random.Random(0), everyday_texts(self._store)
            for edits in make_edits([e for e in given if e.is_pun], self._store, scratch).values():
                copies = [
                    t for ts in (*edits.ruined.values(), *edits.harmless.values()) for t in ts
                ]
                further += rng.sample(copies, min(len(copies), _EDITS_PER_PUN))
            self._further = [text for text in distinct_prose(further) if text not in held_out]
            self._taught(self._further)
        return self._further

    def epoch(
        self,
        examples: list[PunExample],
        extra: list[PunExample],
        tokenizer: Tokenizer,
        rng: random.Random,
    ) -> list[list[Sample]]:
        groups = []
        for example in self._taught([*(each.text for each in examples), *self._further]):
            inputs, per_token, _ = sample(restyled([example], rng)[0], tokenizer)
            verdict, probability = self._findings[example.text]
            groups.append([(inputs, per_token, [probability, verdict.heterographic])])
        return groups

    def loss(
        self, outputs: Sequence[Tensor], per_token: dict[str, Tensor], per_text: Tensor
    ) -> Tensor:
        odds, pointer, heterographic = outputs
        (probability, kind), word = per_text.T, per_token["pun_word"]
        wrong_word = pointed_at(pointer, per_token["in_word"]) - pointed_at(pointer, word)
        about_word = (wrong_word + kind_loss(heterographic, word, kind)) * word.any(1)
        return (
            binary_cross_entropy_with_logits(odds, probability) + _WORD_WEIGHT * about_word.mean()
        )

    def judge(
        self, dev: Mapping[str, list[PunExample]], tokenizer: Tokenizer, predict: Predict
    ) -> Judgement:
        files = {}
        for name, examples in dev.items():
            taught = self._taught(example.text for example in examples)
            verdicts = read_verdicts([example.text for example in taught], tokenizer, predict)
            guesses = [verdict.probability(_CALIBRATION) for verdict in verdicts]
            files[name] = list(zip(guesses, (each.is_pun for each in taught), strict=True))
        cutoff = fit_cutoff(files.values(), self._teacher.manifest.threshold)
        scores = {}
        for name, rows in files.items():
            scores[f"{name}: settled"] = fmean(guess < cutoff for guess, _ in rows)
            if lost := [guess < cutoff for guess, is_pun in rows if is_pun]:
                scores[f"{name}: the teacher's puns lost"] = fmean(lost)
        merit = fmean(guess < cutoff for rows in files.values() for guess, _ in rows)
        return Judgement(merit, scores, {"calibration": _CALIBRATION, "threshold": cutoff})

    def _taught(self, texts: Iterable[str]) -> list[PunExample]:
        """Each distinct text with the teacher's verdict, and its word whatever the verdict."""
        distinct = list(dict.fromkeys(texts))
        if new := [text for text in distinct if text not in self._findings]:
            with progress_bar() as bar:
                starts = range(0, len(new), _TEXTS_AT_ONCE)
                for start in bar.track(starts, description="Asking the teacher"):
                    self._findings |= self._teacher.find(new[start : start + _TEXTS_AT_ONCE])
        threshold = self._teacher.manifest.threshold
        return [
            PunExample(text, self._findings[text][1] >= threshold, self._findings[text][0].span)
            for text in distinct
        ]


def fit_cutoff(files: Iterable[list[tuple[float, bool]]], threshold: float) -> float:
    """The highest probability below which no file loses more than its share of flagged texts."""
    flagged = [sorted(guess for guess, is_pun in rows if is_pun) for rows in files]
    limits = [guesses[int(_LOST_SHARE * len(guesses))] for guesses in flagged if guesses]
    # With no flagged text to go by, nothing may be settled.
    return int(1000 * min(threshold / 2, *limits)) / 1000 if limits else 0
