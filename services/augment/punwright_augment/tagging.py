"""Finding the words of a text that are open to substitution, with their grammar."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
from lemminflect import getInflection

from punwright.text import LAST_WORDS, canonical

_WORDNET_POS = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_BASE_TAGS = {"NN", "VB", "VBP", "JJ", "RB"}
_NAMES = {"PERSON", "GPE", "LOC", "ORG", "NORP", "FAC", "PRODUCT", "WORK_OF_ART", "EVENT"}
_PART_OF_COMPOUND = re.compile(r"\w[-&/_.]$|^[-&/_.]\w")


@dataclass(frozen=True)
class OpenWord:
    start: int
    end: int
    lemma: str
    pos: str
    # A Penn Treebank tag, which fixes the inflection.
    tag: str
    # The word with a neighbour: if that is a fixed expression, the word is not free.
    pairs: tuple[str, ...]

    def inflect(self, lemma: str) -> str | None:
        if self.tag in _BASE_TAGS:
            return lemma
        forms = getInflection(lemma, self.tag, inflect_oov=False)
        return forms[0] if forms else None


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._nlp = spacy.load(folder)

    def open_words(self, texts: Sequence[str]) -> list[list[OpenWord]]:
        """Content words, except names and the last words, where the pun usually is."""
        return [list(_open_words(doc)) for doc in self._nlp.pipe(texts)]


def _open_words(doc: Any) -> Iterator[OpenWord]:
    text = doc.text
    words = canonical(text).words
    ending = words[-LAST_WORDS:][0].start if words else 0
    whole_words = {(word.start, word.end) for word in words}
    for token in doc:
        start, end = token.idx, token.idx + len(token)
        is_name = token.ent_type_ in _NAMES or (token.is_title and not token.is_sent_start)
        is_joined = (start, end) not in whole_words or any(
            _PART_OF_COMPOUND.search(side) for side in (text[:start][-2:], text[end : end + 2])
        )
        is_phrasal = any(child.dep_ == "prt" for child in token.children)
        if token.pos_ not in _WORDNET_POS or token.is_stop or not token.is_alpha:
            continue
        if start < ending and not (is_name or is_joined or is_phrasal):
            lemma = token.lemma_.lower()
            before = doc[token.i - 1].lower_ if token.i else ""
            after = doc[token.i + 1].lemma_.lower()
            pairs = (f"{before}_{lemma}", f"{lemma}_{after}")
            yield OpenWord(start, end, lemma, _WORDNET_POS[token.pos_], token.tag_, pairs)
