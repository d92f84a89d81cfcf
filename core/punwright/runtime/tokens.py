"""Tokenising a text so that each token can be traced to a word of the text as sent."""

from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from punwright.text import Word, canonical

NO_WORD = -1


@dataclass(frozen=True)
class Tokens:
    ids: list[int]
    words: list[Word]
    # For each token, its word's place in `words`.
    word_numbers: list[int]
    # For each token: 0 in the text, 1 in the second text, None if the tokenizer added it.
    parts: list[int | None]

    def mask(self, start: int, end: int) -> list[int]:
        """1 for the tokens of each word that overlaps a span of the text as sent."""
        inside = {n for n, word in enumerate(self.words) if word.start < end and word.end > start}
        return [int(number in inside) for number in self.word_numbers]


def tokenize(tokenizer: Tokenizer, text: str, second: str | None = None) -> Tokens:
    form = canonical(text)
    # The space makes a lone word the token that it would be within a sentence.
    encoding = tokenizer.encode(form.text, second and f" {canonical(second).text}")
    starts = [word.canonical_start for word in form.words]
    numbers = []
    for (start, end), sequence in zip(encoding.offsets, encoding.sequence_ids, strict=True):
        number = bisect_right(starts, end - 1) - 1
        in_word = sequence == 0 and number >= 0 and start < form.words[number].canonical_end
        numbers.append(number if in_word else NO_WORD)
    return Tokens(encoding.ids, form.words, numbers, encoding.sequence_ids)


def uncut(tokenizer: Tokenizer | Path) -> Tokenizer:
    """A copy that never drops a text's ending, and reads `[SEP]` in a text as text."""
    saved = tokenizer.read_text("utf-8") if isinstance(tokenizer, Path) else tokenizer.to_str()
    copy = Tokenizer.from_str(saved)
    copy.no_truncation()
    copy.no_padding()
    copy.encode_special_tokens = True
    return copy
