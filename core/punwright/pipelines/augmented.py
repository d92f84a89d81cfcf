"""One text on its way through augmentation, collecting variants, rejections and notes."""

from collections.abc import Sequence
from itertools import takewhile

from punwright.handlers import Result
from punwright.pipelines.flow import Item
from punwright.pipelines.pun_words import Located
from punwright.text import Span, occurrences, text_key


class Augmented:
    def __init__(self, text: str, pun: Located, label: bool | None) -> None:
        self.text = text
        self.pun = pun
        self.pun_word = pun.word_in(text)
        self.is_pun = pun.is_pun if label is None else label
        self.notes = [pun.note] if pun.note else []
        # A row that is labelled as no pun has its likeliest word protected, but not named.
        self._named = pun.suspects[0] if pun.suspects and label is not False else None
        self._variants: list[Result] = []
        self._rejected: list[Result] = []

    def drafts(self, strategy: str, outcome: Result) -> list[Result]:
        if note := outcome["error"]["message"] if "error" in outcome else outcome["note"]:
            self.notes.append(f"{strategy}: {note}")
        return [{**draft, "strategy": strategy} for draft in outcome.get("drafts", [])]

    def pair(self, draft: Result, filters: Sequence[str]) -> Item:
        texts = {"original": self.text, "candidate": draft["text"]}
        return {**texts, "filters": filters, "pun_word": self.pun_word}

    def file(self, draft: Result, filters: Sequence[str], verdict: Result) -> None:
        text, strategy = draft["text"], draft["strategy"]
        reasons = [verdict["error"]["code"]] if "error" in verdict else verdict["reasons"]
        if "duplicate" in filters and text_key(text) in (
            text_key(v["text"]) for v in self._variants
        ):
            reasons = ["duplicate"]
        if reasons:
            self._rejected.append({"text": text, "strategy": strategy, "reason": reasons[0]})
        else:
            pun = None if strategy == "ruin" else _word_at(text, self._place_in(text))
            self._variants.append({**draft, "flips_label": strategy == "ruin", "pun": pun})

    def result(self) -> Result:
        made = {"variants": self._variants, "rejected": self._rejected, "notes": self.notes}
        return {"pun": _word_at(self.text, self._named), **made}

    def _place_in(self, variant: str) -> Span | None:
        """The use of the pun word in a variant whose surroundings are most like the original's."""
        if self._named is None:
            return None
        start, end = self._named

        def likeness(span: Span) -> int:
            before = _shared_opening(self.text[:start][::-1], variant[: span[0]][::-1])
            return before + _shared_opening(self.text[end:], variant[span[1] :])

        return max(occurrences(variant, self.text[start:end]), key=likeness, default=None)


def _shared_opening(a: str, b: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, a, b)))


def _word_at(text: str, span: Span | None) -> Result | None:
    return span and {"word": text[slice(*span)], "start": span[0], "end": span[1]}
