"""A text's sentences, and their ordinary spelling for a model that reads and writes prose."""

import re

from punwright.text import Span, has_words, words_of

_BOUNDARY = re.compile(
    r"""[.!?…]+(?: ?' '(?= (?:' ' )?[A-Z])|["”’')]*)(?=\s+(?:' ' |["“‘(\[])?[A-Z0-9])|\n|\t"""
)
_TITLES = "Mr|Mrs|Ms|Dr|St|Prof|Gen|Sen|Rep|Gov|Rev|Capt|Sgt|Lt|Jr|Sr|Mt"
ABBREVIATION = re.compile(rf"\b(?:[A-Z]|{_TITLES}|Inc|vs|e\.g|i\.e) ?\.$")
_NEGATIONS = {
    "no",
    "not",
    "never",
    "nothing",
    "nobody",
    "none",
    "nor",
    "neither",
    "cannot",
    "without",
}
_NEGATIONS |= {"hardly", "barely", "scarcely", "rarely", "seldom", "nowhere"}


def sentence_spans(text: str) -> list[Span]:
    """What lies between them is layout, which a rewriting must leave as it is."""
    ends = [
        match.end()
        for match in _BOUNDARY.finditer(text)
        if not ABBREVIATION.search(text, max(0, match.end() - 8), match.end())
    ]
    spans = []
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        part = text[start:end]
        if has_words(part):
            spans.append((end - len(part.lstrip()), start + len(part.rstrip())))
    return spans


def detokenize(text: str) -> str:
    """`' ' I ' m off , ' ' he said .` as `"I'm off," he said.` Ordinary text stays the same."""
    text = re.sub(r"' ' ?(.*?) ?' '", r'"\1"', text)
    text = re.sub(r"(?i)(?<=\w) ' ?(?=(?:s|t|m|d|re|ve|ll)\b)", "'", text)
    return re.sub(r" (?=[.,!?;:](?:\s|$|\"))| (?=n't\b)", "", text)


def negations(text: str) -> int:
    return sum(word in _NEGATIONS or word.endswith("n't") for word in words_of(text))
