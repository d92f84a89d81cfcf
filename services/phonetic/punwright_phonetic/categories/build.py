"""Turning WordNet into tables from which a category's members come in a few milliseconds.

A group is a WordNet synset with everything filed under it. A word belongs to a group by the share
of its uses that fall inside, so `amber` is more a colour than `mouse` is.
"""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from spacy.lang.en.stop_words import STOP_WORDS
from wordfreq import zipf_frequency

from punwright.lexicon.vectors import WordVectors
from punwright.lexicon.wordnet import Synset, WordNet
from punwright.text import words_of
from punwright_phonetic.arrays import Array, save_arrays, sparse_arrays
from punwright_phonetic.categories.tables import PARTS_OF_SPEECH, TABLES_FILE, phrase_vector, unit

_LEAST_ZIPF, _LEAST_UNDEFINED_ZIPF, _GREATEST_ZIPF = 1.6, 2.4, 6.0
_FEWEST_MEMBERS = 3
_PART_DEPTH = 3
# Any two or three words look coherent, so a group is judged as if it had this many strays.
_DOUBT = 3
# What a gloss says of a group as wide as `animal` says little of each member.
_MOST_DESCRIBED = 2000

Shares = Mapping[Synset, Mapping[int, float]]


def category_words(
    wordnet: WordNet, vectors: WordVectors, dictionary: Collection[str]
) -> list[str]:
    """Dictionary forms, names that WordNet lacks, and WordNet's nouns of two words."""
    lemmas = set(wordnet.all_lemma_names())

    def is_wanted(word: str) -> bool:
        if not (word.isascii() and len(word) > 2 and re.search("[aeiouy]", word)):
            return False
        if word in STOP_WORDS and word not in lemmas:
            return False
        if word in lemmas:
            return _LEAST_ZIPF <= zipf_frequency(word, "en") < _GREATEST_ZIPF
        frequency = zipf_frequency(word, "en")
        return _LEAST_UNDEFINED_ZIPF <= frequency < _GREATEST_ZIPF and not wordnet.senses(word)

    phrases = (name.split("_") for name in sorted(wordnet.all_lemma_names("n")))
    return [word for word in vectors.words if is_wanted(word)] + [
        " ".join(parts)
        for parts in phrases
        if len(parts) == 2 and all(part in dictionary and part in vectors for part in parts)
    ]


def build_categories(
    out: Path, words: list[str], wordnet: WordNet, vectors: WordVectors, names: Path
) -> None:
    numbers = {word: number for number, word in enumerate(words)}
    senses = {
        name.replace("_", " "): _sense_shares(name, wordnet) for name in wordnet.all_lemma_names()
    }
    own: dict[Synset, dict[int, float]] = defaultdict(dict)
    for word, number in numbers.items():
        for synset, share in senses.get(word, {}).items():
            own[synset][number] = share

    synsets = list(wordnet.all_synsets())
    below = {s: _gather(_kinds(s), own) for s in synsets}
    parts = {s: _gather(_parts(s), own) for s in synsets}
    groups = [s for s in synsets if max(len(below[s]), len(parts[s])) >= _FEWEST_MEMBERS]
    place = {synset: number for number, synset in enumerate(groups)}
    kinds = _sparse([below[group] for group in groups], len(words))
    matrix = np.array([phrase_vector(word.split(), vectors) for word in words], np.float32)

    mentions: dict[str, set[Synset]] = defaultdict(set)
    for synset in wordnet.all_synsets("n"):
        for word in _label(synset, wordnet):
            if word in vectors and zipf_frequency(word, "en") < _GREATEST_ZIPF:
                mentions[word].add(synset)
    described = [
        _merge(
            row for s in each for row in (own.get(s, {}), below[s]) if len(row) < _MOST_DESCRIBED
        )
        for each in mentions.values()
    ]

    headed = [
        {place[s]: _prominence(word, s) for s in each if s in place}
        for word, each in mentions.items()
    ]
    is_single = np.array([" " not in word for word in words], np.float32)
    sums = kinds @ (matrix * is_single[:, None])

    part_of_speech = np.zeros((len(words), len(PARTS_OF_SPEECH)), np.float32)
    breadth = np.zeros(len(words), np.float32)
    for synset, members in own.items():
        for number, share in members.items():
            part_of_speech[number, PARTS_OF_SPEECH.index(_pos(synset))] += share
            breadth[number] += share * np.log1p(len(below[synset])) * (_pos(synset) == "n")

    save_arrays(
        out,
        {
            "vectors": matrix,
            "frequency": np.array([zipf_frequency(word, "en") for word in words], np.float32),
            "part_of_speech": part_of_speech,
            "breadth": breadth,
            "group_labels": np.array([_label_vector(g, vectors) for g in groups], np.float32),
            "group_centres": unit(sums),
            "group_coherence": np.linalg.norm(sums, axis=1) / (kinds @ is_single + _DOUBT),
            **sparse_arrays("headed", _sparse(headed, len(groups))),
            "group_pos": np.array([PARTS_OF_SPEECH.index(_pos(group)) for group in groups]),
            **sparse_arrays("kinds", kinds),
            **sparse_arrays("parts", _sparse([parts[group] for group in groups], len(words))),
            **sparse_arrays("described", _sparse(described, len(words))),
        },
    )
    named_groups = {
        word: [(place[s], round(share, 3)) for s, share in shares.items() if s in place]
        for word, shares in senses.items()
    }
    first_names = {
        file.stem: [
            n for name in file.read_text("utf-8").lower().split() if (n := numbers.get(name))
        ]
        for file in sorted(names.glob("*male.txt"))
    }
    stored = {
        "words": words,
        "groups": {word: found for word, found in named_groups.items() if found},
        "describers": list(mentions),
        "first_names": first_names,
    }
    (out / TABLES_FILE).write_text(json.dumps(stored), "utf-8")


def _sense_shares(name: str, wordnet: WordNet) -> dict[Synset, float]:
    """Counts are few and old, so they are damped, and WordNet's order fills in for them."""
    weights = {
        sense.synset(): (sense.count() + 1 / rank) ** 0.7
        for pos in PARTS_OF_SPEECH
        for rank, sense in enumerate(wordnet.lemmas(name, pos), 1)
    }
    return {synset: weight / sum(weights.values()) for synset, weight in weights.items()}


def _kinds(synset: Synset) -> set[Synset]:
    if _pos(synset) == "a":
        # Adjectives have no tree. They cluster around heads, which point to related heads.
        heads = synset.similar_tos() if synset.pos() == "s" else [synset, *synset.also_sees()]
        return {each for head in heads for each in (head, *head.similar_tos())}
    found: set[Synset] = set()
    waiting = [synset]
    while waiting:
        last = waiting.pop()
        new = {*last.hyponyms(), *last.instance_hyponyms()} - found
        found |= new
        waiting += new
    return found


def _parts(synset: Synset) -> set[Synset]:
    found: set[Synset] = set()
    wholes = [synset]
    for _ in range(_PART_DEPTH):
        wholes = [
            part for whole in wholes for part in whole.part_meronyms() + whole.member_meronyms()
        ]
        found.update(wholes)
    if found:
        found.update(
            part for kind in synset.hypernyms() + synset.hyponyms() for part in kind.part_meronyms()
        )
    return found | {kind for part in found for kind in part.hyponyms()}


def _gather(synsets: Iterable[Synset], own: Shares) -> dict[int, float]:
    shares: dict[int, float] = defaultdict(float)
    for synset in synsets:
        for number, share in own.get(synset, {}).items():
            shares[number] += share
    return shares


def _merge(rows: Iterable[Mapping[int, float]]) -> dict[int, float]:
    return dict.fromkeys((number for row in rows for number in row), 1.0)


def _sparse(rows: list[dict[int, float]], width: int) -> csr_array:
    values = np.array([value for row in rows for value in row.values()], np.float32)
    columns = np.array([column for row in rows for column in row], np.int32)
    return csr_array((values, columns, np.cumsum([0, *map(len, rows)])), (len(rows), width))


def _label(synset: Synset, wordnet: WordNet) -> set[str]:
    words = words_of(" ".join([*synset.lemma_names(), synset.definition()]))
    return {*words, *(wordnet.morphy(word, "n") or word for word in words)}


def _prominence(word: str, synset: Synset) -> float:
    """1 if a word heads one of a group's names or opens its gloss, and less if it comes later."""
    if any(name.lower().rpartition("_")[2] == word for name in synset.lemma_names()):
        return 1
    return 1 if {word, f"{word}s"} & set(words_of(synset.definition())[:5]) else 0.2


def _label_vector(synset: Synset, vectors: WordVectors) -> Array:
    names = words_of(" ".join(synset.lemma_names()))
    return unit(
        phrase_vector(names, vectors) + phrase_vector(words_of(synset.definition()), vectors)
    )


def _pos(synset: Synset) -> str:
    return "a" if synset.pos() == "s" else str(synset.pos())
