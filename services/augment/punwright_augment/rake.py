"""Rapid Automatic Keyword Extraction (Rose, Engel, Cramer and Cowley 2010)."""

import re
from collections import Counter

from spacy.lang.en.stop_words import STOP_WORDS

from punwright.text import Span, fold

# `R&B`, `can't` and `U.K.` are single words.
_PIECE = re.compile(r"\w+(?:[&'’./-]\w+)*|\S")


def keyword_scores(text: str) -> dict[Span, float]:
    """For each word of a key phrase, that phrase's score. Other words have none."""
    phrases: list[list[re.Match[str]]] = [[]]
    for piece in _PIECE.finditer(text):
        if piece[0][0].isalnum() and fold(piece[0]).partition("'")[0] not in STOP_WORDS:
            phrases[-1].append(piece)
        else:
            phrases.append([])

    uses = Counter(fold(word[0]) for phrase in phrases for word in phrase)
    degrees = Counter(fold(word[0]) for phrase in phrases for word in phrase for _ in phrase)
    return {
        word.span(): sum(degrees[fold(each[0])] / uses[fold(each[0])] for each in phrase)
        for phrase in phrases
        for word in phrase
    }
