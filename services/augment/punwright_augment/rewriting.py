"""Rewriting a text sentence by sentence, and keeping only the rewrites that can be trusted.

Sequence models drop sentences, invent clauses and misspell. So each sentence is rewritten alone,
and one that has no faithful rewrite stays as it was.
"""

import re
from collections.abc import Generator as Steps
from collections.abc import Sequence
from functools import cache

import numpy as np
from wordfreq import zipf_frequency

from punwright.lexicon.offensive import is_offensive
from punwright.lexicon.vectors import WordVectors
from punwright.models.entry import Role
from punwright.models.store import ModelStore
from punwright.runtime.generator import Generator
from punwright.runtime.translator import Translator
from punwright.text import Span, occurrences, text_key, words_of
from punwright_augment.sentences import detokenize, negations, sentence_spans
from punwright_augment.service import Ask, Source

# With more, a task would outlast its time limit. Later sentences stay as they are.
_MOST_SENTENCES = 8
_FEWEST_WORDS = 3
_FUNCTION_WORD_ZIPF, _LEAST_NEW_ZIPF = 5.6, 3.0
# Cosines between a word and its nearest counterpart: on average, and at worst.
_LEAST_MEAN_MATCH, _LEAST_MATCH = 0.82, 0.35
# In log probability per token. Broken grammar costs more than this.
_GREATEST_FLUENCY_LOSS = 0.45
_LENGTH_RATIOS = (0.7, 1.4)
_VERBATIM = re.compile(r"\d+(?:[.,]\d+)*|[^\x00-\x7f‘’“”–—…]|[\"?]")
_PRONOUNS = (
    {"i", "me", "my", "mine", "myself"},
    {"you", "your", "yours", "yourself"},
    {"he", "him", "his", "himself"},
    {"she", "her", "hers", "herself"},
    {"we", "us", "our", "ours"},
)
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


class Rewriter:
    def __init__(self, store: ModelStore, judge: Generator) -> None:
        self._judge = judge
        self._store = store
        self._vectors = WordVectors(store.default("vectors").folder)
        self._translators = cache(lambda folder: Translator(folder, store.settings))

    def translator(self, role: Role) -> tuple[str, Translator]:
        """A model that serves several roles is loaded once."""
        model = self._store.default(role)
        return model.name, self._translators(model.folder)

    def sentences(self, source: Source) -> list[str]:
        """Those to rewrite, spelled as a model expects."""
        text = source.text
        return [detokenize(text[start:end]).translate(_STRAIGHT) for start, end in _spans(text)]

    def rewrites(self, source: Source, hypotheses: list[list[str]]) -> Steps[Ask, None, list[str]]:
        """The text with each sentence's best rewrite, then with each one's second best, and on."""
        text, spans, sentences = source.text, _spans(source.text), self.sentences(source)
        choices = []
        for (start, end), sentence, made in zip(spans, sentences, hypotheses, strict=True):
            kept = [text[a:b] for a, b in source.protected if start <= a and b <= end]
            # A protected phrase that runs across sentences pins both.
            is_pinned = sum(a < end and b > start for a, b in source.protected) > len(kept)
            trusted = [] if is_pinned else (yield from self._trusted(sentence, made, kept))
            choices.append([_styled_like(each, text[start:end]) for each in trusted])

        rewrites = []
        for rank in range(max(map(len, choices), default=0)):
            rewritten = text
            for (start, end), each in reversed(list(zip(spans, choices, strict=True))):
                if each:
                    rewritten = rewritten[:start] + each[rank % len(each)] + rewritten[end:]
            rewrites.append(detokenize(rewritten))
        return rewrites

    def _trusted(
        self, sentence: str, made: Sequence[str], kept: Sequence[str]
    ) -> Steps[Ask, None, list[str]]:
        distinct = {text_key(each): detokenize(each) for each in reversed(made)}
        distinct.pop(text_key(sentence), None)
        faithful = [
            each
            for each in reversed(distinct.values())
            if all(occurrences(each, phrase) for phrase in kept)
            and _is_well_formed(each, sentence)
            and self._means_the_same(each, sentence)
        ]
        if not faithful:
            return []
        yield (ask := Ask(self._judge.fluency, [sentence, *faithful]))
        own, *fluencies = ask.answers
        ranked = sorted(zip(fluencies, faithful, strict=True), reverse=True)
        return [each for fluency, each in ranked if fluency >= own - _GREATEST_FLUENCY_LOSS]

    def _means_the_same(self, new: str, old: str) -> bool:
        """Every content word on each side needs a counterpart on the other."""
        sides = [[w for w in words_of(text) if w in self._vectors] for text in (old, new)]
        if not all(sides):
            return False
        a, b = (np.array([self._vectors[word] for word in side]) for side in sides)
        cosines = a @ b.T
        for side, matches in zip(sides, (cosines.max(1), cosines.max(0)), strict=True):
            content = matches[[zipf_frequency(word, "en") < _FUNCTION_WORD_ZIPF for word in side]]
            if len(content) and (
                content.mean() < _LEAST_MEAN_MATCH or content.min() < _LEAST_MATCH
            ):
                return False
        return True


def _spans(text: str) -> list[Span]:
    spans = (s for s in sentence_spans(text) if len(words_of(text[slice(*s)])) >= _FEWEST_WORDS)
    return list(spans)[:_MOST_SENTENCES]


def _is_well_formed(new: str, old: str) -> bool:
    before, after = words_of(old), words_of(new)
    added = set(after) - set(before)
    return (
        _LENGTH_RATIOS[0] <= len(after) / len(before) <= _LENGTH_RATIOS[1]
        and all(zipf_frequency(w, "en") >= _LEAST_NEW_ZIPF and not is_offensive(w) for w in added)
        and _names(new) <= set(re.findall(r"\w+", old))
        and _names(old) <= set(re.findall(r"\w+", new))
        and negations(new) == negations(old)
        and _persons(after) == _persons(before)
        and sorted(_VERBATIM.findall(new)) == sorted(_VERBATIM.findall(old))
        and _repetition(after) <= _repetition(before)
        and not re.search(r"''|' s\b|\w'\s*[.,]", new.replace("s'", "s"))
    )


def _names(text: str) -> set[str]:
    return set(re.findall(r"(?<=[\w,] )[A-Z][a-zA-Z]+\b", text))


def _persons(words: list[str]) -> list[bool]:
    stems = {word.partition("'")[0] for word in words}
    return [not stems.isdisjoint(forms) for forms in _PRONOUNS]


def _repetition(words: list[str]) -> int:
    content = [word for word in words if zipf_frequency(word, "en") < _FUNCTION_WORD_ZIPF]
    return len(content) - len(set(content))


def _styled_like(new: str, old: str) -> str:
    """With the old sentence's closing mark and curly quotes."""
    if new[-1].isalnum() and (closing := re.search(r"[.!]+$", old)):
        new += closing[0]
    if "’" in old:
        new = new.replace("'", "’")
    return re.sub(r'"([^"]*)"', r"“\1”", new) if "“" in old else new
