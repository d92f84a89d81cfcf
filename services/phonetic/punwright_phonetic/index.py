"""Building the service's index once: words, their sounds for each method, and categories."""

import json
import re
import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
from wordfreq import zipf_frequency

from punwright.lexicon.offensive import is_offensive
from punwright.lexicon.vectors import WordVectors
from punwright.lexicon.wordnet import WordNet
from punwright.text import words_of
from punwright_phonetic.arrays import save_arrays
from punwright_phonetic.categories.build import build_categories, category_words
from punwright_phonetic.costs import read_weights
from punwright_phonetic.dictionary import read_cmudict, standing_of
from punwright_phonetic.methods import METHODS
from punwright_phonetic.phonemes import Sound, non_rhotic
from punwright_phonetic.spelling import Speller
from punwright_phonetic.vocabulary import LEAST_PHRASE_ZIPF, WORDS_FILE, stem_of

_SLUR_TOPICS = {"ethnic_slur.n.01", "obscenity.n.02"}


def build(source: Path, out: Path, wordnet: Path, vectors: Path) -> None:
    """`source` holds the trained costs and pronunciation guesser, which are copied along."""
    weights = read_weights(source)
    shutil.copytree(source, out, dirs_exist_ok=True)
    lexicon, table, speller = WordNet(wordnet), WordVectors(vectors), Speller(source)
    dictionary = read_cmudict()

    standings = {word: standing_of(word, lexicon) for word in dictionary}
    searchable = sorted(
        (word for word, standing in standings.items() if standing.is_worth_offering),
        key=lambda word: (-standings[word].frequency, word),
    )
    members = category_words(lexicon, table, dictionary)
    words = list(dict.fromkeys([*searchable, *members]))
    bases = {word: base for word in words if (base := _base(word, lexicon)) != word}

    def pronounce(word: str) -> list[Sound]:
        if " " in word:
            return [b"".join(pronounce(part)[0] for part in word.split())]
        return dictionary.get(word) or [speller.guess(word)]

    spoken = list(map(pronounce, words))
    counts = list(map(len, spoken))
    sounds = [sound for each in spoken for sound in each]
    by_accent = {"rhotic": sounds, "non_rhotic": list(map(non_rhotic, sounds))}
    priors = np.array([standings[word].prior(weights) for word in searchable], np.float32)
    save_arrays(
        out / "words",
        {
            **{accent: np.array(each, "S") for accent, each in by_accent.items()},
            "starts": np.cumsum([0, *counts]),
            "owners": np.repeat(np.arange(len(words)), counts),
            "frequency": np.array([zipf_frequency(word, "en") for word in words], np.float32),
            "rarity": priors.max() - priors,
            "ordinary": np.array([standings[word].is_ordinary for word in searchable]),
            "guessed": np.array([any(p not in dictionary for p in w.split()) for w in words]),
            "offensive": np.array([is_offensive(w) or _is_slur(w, lexicon) for w in words]),
        },
    )
    entries = [(word, sound) for word in sorted(dictionary) for sound in dictionary[word]]
    headwords, pronunciations = (np.array(column, "S") for column in zip(*entries, strict=True))
    save_arrays(out / "dictionary", {"words": headwords, "sounds": pronunciations})
    for name, method in METHODS.items():
        for accent, each in by_accent.items():
            save_arrays(
                out / name / accent, method(source).index(each[: sum(counts[: len(searchable)])])
            )

    stored = {
        "words": words,
        "searchable": len(searchable),
        "bases": bases,
        "stems": [stem_of(bases.get(word, word)) for word in words],
        "word_pairs": _word_pairs(lexicon),
    }
    (out / WORDS_FILE).write_text(json.dumps(stored), "utf-8")
    build_categories(out / "categories", members, lexicon, table, wordnet / "names")


def _base(word: str, wordnet: WordNet) -> str:
    """The dictionary form of the word's commonest sense."""
    senses = wordnet.senses(word)
    return senses[0].name().lower().replace("_", " ") if senses else word


def _is_slur(word: str, wordnet: WordNet) -> bool:
    """Only if it is nothing else: WordNet also files `spade` and `paddy` under slurs."""
    topics = [{t.name() for t in sense.synset().usage_domains()} for sense in wordnet.senses(word)]
    return bool(topics) and all(each & _SLUR_TOPICS for each in topics)


def _word_pairs(wordnet: WordNet) -> list[str]:
    """Common words that stand next to each other somewhere in WordNet."""
    pairs: set[tuple[str, str]] = set()
    for synset in wordnet.all_synsets():
        for text in (*synset.lemma_names(), *synset.examples(), synset.definition()):
            for clause in re.split("[,;:()]", text):
                pairs.update(pairwise(words_of(clause)))
    common = {
        w
        for w in {w for pair in pairs for w in pair}
        if zipf_frequency(w, "en") >= LEAST_PHRASE_ZIPF
    }
    return sorted(" ".join(pair) for pair in pairs if common.issuperset(pair))
