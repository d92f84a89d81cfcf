"""CMUdict, and the words of it that are worth offering."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import pronouncing
from wordfreq import zipf_frequency

from punwright.lexicon.wordnet import WordNet
from punwright_phonetic.phonemes import Sound, encode

_LEAST_ZIPF = 2.3
_LEAST_DEFINED_ZIPF = 1.3
# Words this common are ordinary English, though WordNet has no entry for `the` or `you`.
_FUNCTION_WORD_ZIPF = 4.7
# A joke is no likelier to be about a word for being even commoner than this.
_ZIPF_CEILING = 5.0


@dataclass(frozen=True)
class Standing:
    """What makes a word a likely target of a pun, apart from its sound."""

    frequency: float
    # Most of CMUdict is surnames.
    is_ordinary: bool
    is_inflected: bool

    @property
    def is_worth_offering(self) -> bool:
        return self.frequency >= (_LEAST_DEFINED_ZIPF if self.is_ordinary else _LEAST_ZIPF)

    @property
    def features(self) -> dict[str, float]:
        return {
            "frequency": min(self.frequency, _ZIPF_CEILING),
            "ordinary": self.is_ordinary,
            "inflected": self.is_inflected,
        }

    def prior(self, weights: Mapping[str, float]) -> float:
        return sum(weights[name] * value for name, value in self.features.items())


def read_cmudict() -> dict[str, list[Sound]]:
    pronouncing.init_cmu()
    return {
        word: [encode(phones.partition("#")[0]) for phones in entries]
        for word, entries in pronouncing.lookup.items()
        if re.fullmatch("[a-z']+", word)
    }


def standing_of(word: str, wordnet: WordNet) -> Standing:
    # wordfreq reads `dogs'` and `'em` as other words, and possessives only repeat plurals.
    is_form = word[0] == "'" or word[-1] == "'" or word.endswith("'s") or len(word) == 1
    frequency = 0 if is_form and word not in ("a", "i") else zipf_frequency(word, "en")
    names = {sense.name() for sense in wordnet.senses(word)}
    is_ordinary = frequency >= _FUNCTION_WORD_ZIPF or any(map(str.islower, names))
    return Standing(frequency, is_ordinary, bool(names) and word not in map(str.lower, names))
