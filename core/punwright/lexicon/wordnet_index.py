"""WordNet's index in the shape that NLTK expects, with each line parsed only when it is needed."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path

_SATELLITE = re.compile(r"^(\d+) \d+ s ", re.MULTILINE)


class LemmaIndex(Mapping[str, dict[str, list[int]]]):
    """For each lemma and part of speech, its synsets' places in the data file."""

    def __init__(self, folder: Path) -> None:
        self._lines: dict[str, str] = {}
        for kind in ("adj", "adv", "noun", "verb"):
            for line in (folder / f"index.{kind}").read_text("utf-8").splitlines(keepends=True):
                lemma, _, rest = line.partition(" ")
                # The licence's lines are indented.
                if lemma:
                    self._lines[lemma] = self._lines.get(lemma, "") + rest
        adjectives = (folder / "data.adj").read_text("utf-8")
        self._satellites = set(map(int, _SATELLITE.findall(adjectives)))
        # NLTK asks about one word several times in a row.
        self._parsed = lru_cache(4_096)(self._parse)

    def __getitem__(self, lemma: str) -> dict[str, list[int]]:
        """Empty for an unknown lemma."""
        return self._parsed(lemma)

    def _parse(self, lemma: str) -> dict[str, list[int]]:
        offsets = {}
        for pos, count, *fields in map(str.split, self._lines.get(lemma, "").splitlines()):
            offsets[pos] = list(map(int, fields[-int(count) :]))
            if pos == "a":
                offsets["s"] = [each for each in offsets[pos] if each in self._satellites]
        return offsets

    def __contains__(self, lemma: object) -> bool:
        return lemma in self._lines

    def __iter__(self) -> Iterator[str]:
        return iter(self._lines)

    def __len__(self) -> int:
        return len(self._lines)
