"""Saying the same in other words."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial

from punwright.text import words_of
from punwright_augment.rewriting import Rewriter
from punwright_augment.service import Ask, Draft, Source

_INSTRUCTIONS = (
    "Paraphrase this sentence: {}",
    "{}\nWrite a sentence with the same meaning in other words.",
)
_BEAMS = 10
_FEWEST_CHANGED_WORDS = 2


class Paraphrase:
    shortfall = "other paraphrases were too close, unfaithful or too long, or lost a protected word"

    def __init__(self, rewriter: Rewriter) -> None:
        self._rewriter = rewriter
        self._name, self._model = rewriter.translator("paraphrase")
        self._rewrite = partial(self._model.translate, beams=_BEAMS)

    def vary(self, source: Source, n: int) -> Iterator[Draft | Ask]:
        sentences, is_instructed = self._rewriter.sentences(source), self._model.needs_instruction
        for instruction in _INSTRUCTIONS if is_instructed else ("{}",):
            # A ban holds for a whole batch, so a text that has bans of its own runs alone.
            avoiding = _runs(source, sentences) if is_instructed else []
            rewrite = partial(self._rewrite, avoiding=avoiding) if avoiding else self._rewrite
            yield (ask := Ask(rewrite, [instruction.format(sentence) for sentence in sentences]))
            for text in (yield from self._rewriter.rewrites(source, ask.answers)):
                if changed_words(source.text, text) >= _FEWEST_CHANGED_WORDS:
                    yield Draft(text, self._name)


def changed_words(old: str, new: str) -> int:
    matcher = SequenceMatcher(a=words_of(old), b=words_of(new), autojunk=False)
    edits = (edit for edit in matcher.get_opcodes() if edit[0] != "equal")
    return sum(max(i2 - i1, j2 - j1) for _, i1, i2, j1, j2 in edits)


def _runs(source: Source, sentences: list[str]) -> list[str]:
    """An instructed model copies its input, unless some of its runs of words are forbidden."""
    protected = {w for start, end in source.protected for w in words_of(source.text[start:end])}
    runs = []
    for words in map(str.split, sentences):
        triples = [" ".join(words[start : start + 3]) for start in range(len(words) - 2)]
        free = [run for run in triples if protected.isdisjoint(words_of(run)[1:])]
        runs += source.rng.sample(free, min(len(free), 2))
    return runs
