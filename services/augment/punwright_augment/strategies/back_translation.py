"""Translating into German or French, and back."""

from collections.abc import Iterator
from itertools import chain, zip_longest

from punwright.models.entry import Role
from punwright_augment.rewriting import Rewriter
from punwright_augment.service import Draft, Source

_PIVOTS: dict[str, tuple[Role, Role]] = {"German": ("en_de", "de_en"), "French": ("en_fr", "fr_en")}
_BEAMS_OUT, _BEAMS_BACK = 2, 5


class BackTranslation:
    shortfall = (
        "other translations were unchanged, unfaithful or too long, or lost a protected word"
    )

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._models = {
            pivot: list(map(rewriter.translator, roles)) for pivot, roles in _PIVOTS.items()
        }

    def vary(self, source: Source, n: int) -> Iterator[Draft]:
        first, second = (self._through(source, p) for p in source.rng.sample(list(_PIVOTS), 2))
        # The second language costs as much again, so it waits until the first has given a variant.
        yield from filter(None, [next(first, None)])
        yield from filter(None, chain.from_iterable(zip_longest(second, first)))

    def _through(self, source: Source, pivot: str) -> Iterator[Draft]:
        (out_name, out), (back_name, back) = self._models[pivot]

        def hypotheses(sentences: list[str]) -> list[list[str]]:
            there = f"translate English to {pivot}: " * out.needs_instruction
            home = f"translate {pivot} to English: " * back.needs_instruction
            foreign = out.translate([there + sentence for sentence in sentences], _BEAMS_OUT)
            returned = iter(
                back.translate([home + t for each in foreign for t in each], _BEAMS_BACK)
            )
            return [[text for _ in each for text in next(returned)] for each in foreign]

        model = "+".join(dict.fromkeys([out_name, back_name]))
        for text in self._rewriter.rewrites(source, hypotheses):
            yield Draft(text, model, pivot.lower())
