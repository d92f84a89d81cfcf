"""WordNet, read by NLTK from the model cache."""

import re
import warnings
from functools import lru_cache
from pathlib import Path
from typing import Any

from punwright.imports import hidden
from punwright.lexicon.wordnet_index import LemmaIndex

with hidden("scipy", "sklearn"):
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

# NLTK's classes carry no types.
Synset = Any
Lemma = Any

_COUNTED_SENSE = re.compile(r"^(\S+) \d+ \d+ ([1-9]\d*)", re.MULTILINE)


class WordNet(WordNetCorpusReader):  # type: ignore[misc]
    def __init__(self, folder: Path) -> None:
        # NLTK opens only folders on its search path.
        nltk.data.path.append(str(folder))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            super().__init__(str(folder), None)
        self._lemma_pos_offset_map = LemmaIndex(folder)
        counted = _COUNTED_SENSE.findall((folder / "index.sense").read_text("utf-8"))
        self._counts = {key: int(count) for key, count in counted}
        self._offsets = lru_cache(20_000)(self._find_offsets)

    def map_wn(self, version: str = "wordnet") -> None:
        """Skip NLTK's mapping to WordNet 3.0, which only its multilingual data needs."""

    def _load_lemma_pos_offset_map(self) -> None:
        """NLTK would spend seconds on what `LemmaIndex` does on demand."""

    _scan_satellites = _load_lemma_pos_offset_map

    def lemma_count(self, lemma: Lemma) -> int:
        """A sense's uses in WordNet's tagged corpus. NLTK would search a file each time."""
        return self._counts.get(lemma.key(), 0)

    def is_entry(self, lemma: str, pos: str | None = None) -> bool:
        kinds = self._lemma_pos_offset_map[lemma.lower()]
        return pos in kinds if pos else bool(kinds)

    def sense_count(self, word: str) -> int:
        """From the index alone, which is far quicker than reading the senses."""
        return sum(map(len, self._offsets(word).values()))

    def parts_of_speech(self, word: str) -> str:
        return "".join(tag for tag, _ in self._offsets(word))

    def _find_offsets(self, word: str) -> dict[tuple[str, str], list[int]]:
        form, index = word.lower().replace(" ", "_"), self._lemma_pos_offset_map
        return {(tag, base): index[base][tag] for tag in "nvar" for base in self._morphy(form, tag)}

    def senses(self, word: str, pos: str | None = None) -> list[Lemma]:
        """Each sense of a word in any inflection, commonest first."""
        form = word.lower().replace(" ", "_")
        senses = {
            lemma.key(): lemma
            for tag in ([pos] if pos else "nvar")
            for base in self._morphy(form, tag)
            for lemma in self.lemmas(base, tag)
        }
        return sorted(senses.values(), key=lambda sense: -sense.count())
