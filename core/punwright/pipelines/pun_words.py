"""A text's pun word: the one that the user gave, else the one that the pun model locates."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field

from punwright.handlers import Result
from punwright.pipelines.flow import Call
from punwright.text import Span, find_word
from punwright.topology import DETECT


@dataclass(frozen=True)
class Located:
    # The pun word first, then others that may well be it. Empty if the model refused the text.
    suspects: list[Span] = field(default_factory=list)
    is_pun: bool = False
    note: str | None = None

    def word_in(self, text: str) -> str | None:
        return text[slice(*self.suspects[0])] if self.suspects else None


def locate(
    texts: Sequence[str], given: Sequence[object], *, alone: bool = False
) -> Generator[list[Call], list[list[Result]], list[Located]]:
    spans = [
        find_word(text, str(word or "")[:100]) for text, word in zip(texts, given, strict=True)
    ]
    unknown = [text for text, span in zip(texts, spans, strict=True) if span is None]
    (verdicts,) = yield [Call(DETECT, unknown, {"alone": alone})]
    remaining = iter(verdicts)
    return [
        Located([span], is_pun=True) if span else _from_verdict(next(remaining), word)
        for span, word in zip(spans, given, strict=True)
    ]


def _from_verdict(verdict: Result, given: object) -> Located:
    if "error" in verdict:
        return Located(note=f"no pun word was located: {verdict['error']['message']}")
    candidate = verdict["candidate"]
    suspects = [(candidate["start"], candidate["end"]), *verdict["runners_up"]]
    note = "the given pun word is not in the text, so one was located" if given else None
    return Located(suspects, verdict["is_pun"], note)
