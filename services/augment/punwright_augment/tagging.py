"""The grammar of a text's words, and which of them are open to substitution."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from punwright.imports import hidden
from punwright.text import Span, canonical

with hidden("torch"):
    import spacy
    from lemminflect import getInflection

# spaCy's classes are not followed by the type checker.
Token = Any

_TEXTS_KEPT = 512
_WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_BASE_TAGS = {"NN", "NNP", "VB", "VBP", "JJ", "RB"}
_NAMES = {"PERSON", "GPE", "LOC", "ORG", "NORP", "FAC", "PRODUCT", "WORK_OF_ART", "EVENT"}
_JOINED_BEFORE = re.compile(r"\w(?:[-&/_.]| - )$")
_JOINED_AFTER = re.compile(r"(?:[-&/_.]| - )\w")


@dataclass(frozen=True)
class OpenWord:
    start: int
    end: int
    lemma: str
    pos: str
    # A Penn Treebank tag, which fixes the inflection.
    tag: str
    # The word with a neighbour: if that is a fixed expression, the word is not free.
    pairs: tuple[str, ...] = ()

    def inflect(self, lemma: str) -> str | None:
        if self.tag in _BASE_TAGS:
            return lemma
        forms = getInflection(lemma, self.tag, inflect_oov=False)
        return forms[0] if forms else None


class Tagger:
    def __init__(self, folder: Path) -> None:
        self._pipeline = spacy.load(folder)
        self._parsed: dict[str, Any] = {}

    def parse(self, text: str) -> Any:
        self.read_ahead([text])
        return self._parsed[text]

    def read_ahead(self, texts: Iterable[str]) -> None:
        """A batch parses several times as fast as its texts would one by one."""
        if new := [text for text in dict.fromkeys(texts) if text not in self._parsed]:
            for oldest in list(self._parsed)[:-_TEXTS_KEPT]:
                del self._parsed[oldest]
            self._parsed |= zip(new, self._pipeline.pipe(new), strict=True)

    def open_words(self, text: str) -> Iterator[OpenWord]:
        """Content words, except names and the parts of compounds and phrasal verbs."""
        whole_words = {(word.start, word.end) for word in canonical(text).words}
        for token in self.parse(text):
            is_content = token.pos_ in _WORDNET_POS and token.is_alpha and not token.is_stop
            if is_content and span_of(token) in whole_words and not is_name(token):
                is_phrasal = any(child.dep_ == "prt" for child in token.children)
                if not is_phrasal and not is_joined(token):
                    yield _open_word(token)

    def word_at(self, text: str, span: Span) -> OpenWord:
        """The grammar of a span's first word; a noun's if it is not a content word."""
        token = self.parse(text).char_span(*span, alignment_mode="expand")[0]
        if token.pos_ not in _WORDNET_POS:
            return OpenWord(*span, token.lower_, "n", "NN")
        return OpenWord(*span, token.lemma_.lower(), _WORDNET_POS[token.pos_], token.tag_)


def span_of(token: Token) -> Span:
    return token.idx, token.idx + len(token)


def is_name(token: Token) -> bool:
    is_capital = token.text[0].isupper() and not token.is_sent_start
    return bool(token.ent_type_ in _NAMES or token.pos_ == "PROPN" or is_capital)


def is_joined(token: Token) -> bool:
    start, end = span_of(token)
    text = token.doc.text
    return bool(_JOINED_BEFORE.search(text[:start][-4:]) or _JOINED_AFTER.match(text, end))


def _open_word(token: Token) -> OpenWord:
    lemma = token.lemma_.lower()
    pairs = (
        *(f"{before.lower_}_{lemma}" for before in token.doc[: token.i][-1:]),
        *(f"{lemma}_{after.lemma_.lower()}" for after in token.doc[token.i + 1 : token.i + 2]),
    )
    return OpenWord(*span_of(token), lemma, _WORDNET_POS[token.pos_], token.tag_, pairs)
