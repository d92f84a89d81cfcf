"""Copies of a text with one word changed: some take its pun out, and some leave it standing.

Both sorts are made in the same ways, so that having been edited tells the model nothing.
"""

import json
import random
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from typing import get_args

from wordfreq import zipf_frequency

from punwright.console import progress_bar
from punwright.models.store import ModelStore
from punwright.schemas.augment import RuinKind
from punwright.text import Span, fold, occurrences
from punwright_training.examples import PunExample

_FILE = "edits.jsonl"
_PER_KIND = 4
_HARMLESS_WORDS = 2
# Cosines. A word this near the pun sets it up; one that is further than the other is free.
_SETS_UP, _UNRELATED = 0.3, 0.15
# Vectors miss many a set-up, such as `cowboy` for `draw`, but those are seldom this common.
_BLAND = 4.75


@dataclass(frozen=True)
class Edits:
    """Texts by the kind of replacement."""

    ruined: dict[str, list[str]]
    harmless: dict[str, list[str]]


def edited(example: PunExample, text: str, *, ruined: bool) -> PunExample | None:
    if ruined:
        return PunExample(text, False, is_ruined=True)
    if example.span is None:
        return replace(example, text=text)
    start, end = example.span
    uses = occurrences(text, example.text[start:end])
    span = min(uses, key=lambda use: abs(use[0] - start), default=None)
    return span and replace(example, text=text, span=span)


def make_edits(
    examples: Sequence[PunExample], store: ModelStore, scratch: Path
) -> dict[str, Edits]:
    """By text. They are written down as they are made, for a run that resumes."""
    path = scratch / _FILE
    path.touch()
    # What follows the last line end was cut short.
    whole, _, _ = path.read_text("utf-8").rpartition("\n")
    lines = whole.splitlines()
    made = {text: Edits(**fields) for text, fields in map(json.loads, lines)}
    if missing := [example for example in examples if example.text not in made]:
        editor = _Editor(store)
        with path.open("w", encoding="utf-8") as file, progress_bar() as bar:
            file.writelines(f"{line}\n" for line in lines)
            for example in bar.track(missing, description="Ruining puns"):
                made[example.text] = editor.edits(example)
                file.write(json.dumps([example.text, asdict(made[example.text])]) + "\n")
    return made


class _Editor:
    def __init__(self, store: ModelStore) -> None:
        from punwright_augment.strategies.ruin import Ruin
        from punwright_augment.word_tools import WordTools
        from punwright_phonetic.service import PhoneticService

        for role in ("tagger", "masked_lm", "sounds"):
            store.pull(role)
        self._tools = WordTools(store)
        self._ruin, self._kinship = Ruin(self._tools), self._tools.vectors.kinship
        self._phonetic = PhoneticService(store)

    def edits(self, example: PunExample) -> Edits:
        text, pun, rng = example.text, example.span, random.Random(example.text)
        senses = [fold(text[slice(*pun)]), fold(example.target or "")] if pun else []
        nearness = {
            (word.start, word.end): self._nearness(fold(text[word.start : word.end]), senses)
            for word in self._tools.tagger.open_words(text)
            # A neighbour is often the other half of the phrase that the pun plays on.
            if not (pun and word.start <= pun[1] + 1 and word.end >= pun[0] - 1)
        }
        free = [
            span
            for span, near in nearness.items()
            if near < _UNRELATED and (not pun or zipf_frequency(text[slice(*span)], "en") > _BLAND)
        ]
        harmless: dict[str, list[str]] = {}
        for span in rng.sample(free, min(len(free), _HARMLESS_WORDS)):
            for kind, texts in self._replaced(text, span, rng).items():
                harmless.setdefault(kind, []).extend(texts[:2])
        if pun is None:
            return Edits({}, harmless)

        ruined = self._replaced(text, pun, rng, senses[1])
        if example.heterographic and senses[1]:
            ruined["target_synonym"] = self._without_either(text, pun, senses, rng)
        setup = [span for span, near in nearness.items() if near >= _UNRELATED]
        if len(setup) == 1 and nearness[setup[0]] >= _SETS_UP:
            ruined["setup"] = self._without_setup(text, setup[0], senses, rng)
        return Edits({kind: texts for kind, texts in ruined.items() if texts}, harmless)

    def _nearness(self, word: str, senses: list[str]) -> float:
        return max((self._kinship(word, sense) for sense in senses), default=0)

    def _replaced(
        self, text: str, span: Span, rng: random.Random, target: str = ""
    ) -> dict[str, list[str]]:
        made = {
            kind: list(islice(self._drafts(text, span, kind, rng, target), _PER_KIND))
            for kind in get_args(RuinKind)
        }
        return {kind: texts for kind, texts in made.items() if texts}

    def _drafts(
        self, text: str, span: Span, kind: str, rng: random.Random, target: str
    ) -> Iterator[str]:
        from punwright_augment.service import Source

        alikes = self._phonetic.echoes_of(fold(text[slice(*span)]))
        source = Source(text, (), rng, span, {"kinds": [kind], "sounds_like": alikes})
        for draft in self._ruin.vary(source, _PER_KIND):
            # The target in the pun's place often leaves the joke standing.
            if not (target and _new_word(text, span, draft.text).startswith(target.rstrip("ey"))):
                yield draft.text

    def _without_either(
        self, text: str, pun: Span, senses: list[str], rng: random.Random
    ) -> list[str]:
        word, target = senses
        literal = text[: pun[0]] + target + text[pun[1] :]
        span = (pun[0], pun[0] + len(target))
        return list(islice(self._drafts(literal, span, "synonym", rng, word), _PER_KIND))

    def _without_setup(
        self, text: str, setup: Span, senses: list[str], rng: random.Random
    ) -> list[str]:
        known = [*senses, fold(text[slice(*setup)])]
        drafts = self._drafts(text, setup, "plausible", rng, "")
        far = (d for d in drafts if self._nearness(_new_word(text, setup, d), known) < _UNRELATED)
        return list(islice(far, _PER_KIND))


def _new_word(text: str, span: Span, changed: str) -> str:
    # An article before the word may have changed too, so the ending is what stays in place.
    return fold(changed[: len(changed) - len(text) + span[1]].split()[-1]).lstrip("\"'(-")
