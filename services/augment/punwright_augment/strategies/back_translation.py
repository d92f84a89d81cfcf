"""Translating into German or French, and back."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, zip_longest

from punwright.models.entry import Role
from punwright.runtime.translator import Translator
from punwright_augment.rewriting import Rewriter
from punwright_augment.service import Ask, Draft, Source

_PIVOTS: dict[str, tuple[Role, Role]] = {"German": ("en_de", "de_en"), "French": ("en_fr", "fr_en")}
_BEAMS_OUT, _BEAMS_BACK = 2, 5


class BackTranslation:
    shortfall = (
        "other translations were unchanged, unfaithful or too long, or lost a protected word"
    )

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._routes = {
            pivot: (
                _Leg(*rewriter.translator(out), f"English to {pivot}", _BEAMS_OUT),
                _Leg(*rewriter.translator(back), f"{pivot} to English", _BEAMS_BACK),
            )
            for pivot, (out, back) in _PIVOTS.items()
        }

    def vary(self, source: Source, n: int) -> Iterator[Draft | Ask]:
        spare = []
        # The second language costs as much again, so it runs only if more is wanted.
        for pivot in source.rng.sample(list(_PIVOTS), 2):
            out, back = self._routes[pivot]
            yield (there := Ask(out.translate, self._rewriter.sentences(source)))
            yield (home := Ask(back.translate, list(chain.from_iterable(there.answers))))
            returned = iter(home.answers)
            hypotheses = [[text for _ in each for text in next(returned)] for each in there.answers]
            model = "+".join(dict.fromkeys([out.name, back.name]))
            rewrites = yield from self._rewriter.rewrites(source, hypotheses)
            drafts = [Draft(text, model, pivot.lower()) for text in rewrites]
            yield from drafts[:1]
            spare.append(drafts[1:])
        yield from filter(None, chain.from_iterable(zip_longest(*spare)))


@dataclass(frozen=True)
class _Leg:
    name: str
    model: Translator
    direction: str
    beams: int

    def translate(self, sentences: list[str]) -> list[list[str]]:
        instruction = f"translate {self.direction}: " * self.model.needs_instruction
        return self.model.translate([instruction + sentence for sentence in sentences], self.beams)
