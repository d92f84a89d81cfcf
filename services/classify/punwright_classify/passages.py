"""A text as the pun model sees it: placeholders masked, and in passages of a joke's length."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from tokenizers import Tokenizer

from punwright.runtime.tokens import NO_WORD, Tokens, tokenize
from punwright.text import has_words, without_placeholders

# In tokens. A joke that is buried in more text than this gets overlooked.
_LONGEST_PASSAGE = 56
_OVERLAP = 20
_SENTENCE_BREAK = re.compile(r"[.!?…][^\w]*\s|\n")


def distinct_prose(texts: Iterable[str]) -> list[str]:
    """Once each, the texts that have a word which could be the pun."""
    return [text for text in dict.fromkeys(texts) if has_words(without_placeholders(text))]


def pun_tokens(tokenizer: Tokenizer, text: str) -> Tokens:
    """A placeholder reads as a name, and counts as no word, so it can never be the pun."""
    prose = without_placeholders(text)
    if prose == text:
        return tokenize(tokenizer, text)
    tokens = tokenize(tokenizer, without_placeholders(text, "X"))
    numbers = [
        n if n != NO_WORD and prose[tokens.words[n].start] != " " else NO_WORD
        for n in tokens.word_numbers
    ]
    return replace(tokens, word_numbers=numbers)


def passages(tokens: Tokens, text: str) -> list[Tokens]:
    """Each word is in one at least. Neighbours share a sentence, since a set-up may end one."""
    first = tokens.parts.index(0)
    end = first + tokens.parts.count(0)
    if end - first <= _LONGEST_PASSAGE:
        return [tokens]

    def part(start: int, stop: int) -> Tokens:
        places = [*range(first), *range(start, stop), *range(end, len(tokens.ids))]
        ids, numbers = ([row[p] for p in places] for row in (tokens.ids, tokens.word_numbers))
        return Tokens(ids, tokens.words, numbers, [tokens.parts[p] for p in places])

    parts = (part(*span) for span in _spans([first, *_sentence_starts(tokens, text), end]))
    return [each for each in parts if max(each.word_numbers) != NO_WORD]


def _sentence_starts(tokens: Tokens, text: str) -> Iterator[int]:
    starts = {n: place for place, n in reversed([*enumerate(tokens.word_numbers)]) if n != NO_WORD}
    for before, after in pairwise(sorted(starts)):
        if _SENTENCE_BREAK.search(text, tokens.words[before].end, tokens.words[after].start):
            yield starts[after]


def _spans(breaks: list[int]) -> Iterator[tuple[int, int]]:
    start, covered = breaks[0], breaks[0]
    while covered < breaks[-1]:
        stop = breaks[bisect_right(breaks, start + _LONGEST_PASSAGE) - 1]
        if stop <= covered:
            stop = start + _LONGEST_PASSAGE
        yield start, stop
        last_sentence = breaks[bisect_left(breaks, stop) - 1]
        start, covered = max(last_sentence, stop - _OVERLAP), stop
