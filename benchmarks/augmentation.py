"""How often each strategy yields a variant and keeps the pun word, on PunEval val's puns.

Usage: python benchmarks/augmentation.py DATA [FILE]
FILE gets every kept variant, for reading. With nlpaug installed, two of its augmenters follow.
"""

import json
import random
import sys
import time
from collections import defaultdict
from importlib.util import find_spec
from pathlib import Path
from statistics import mean

import numpy as np

from gateway import client
from punwright.models.store import ModelStore
from punwright.runtime.embedder import Embedder
from punwright.schemas.augment import AugmentOptions
from punwright.settings import load_settings
from punwright.text import canonical, occurrences, text_key
from punwright_training.datasets import read_pun_examples

SEED = 7


def report(name, puns, variants, seconds=None):
    """`variants` has a list per pun. A pun whose text lacks its gold word counts for yield only."""
    kept = [
        bool(occurrences(variant, pun.text[slice(*pun.span)]))
        for pun, each in zip(puns, variants, strict=True)
        for variant in each
        if pun.span
    ]
    rate = f"{len(puns) / seconds:.1f}" if seconds else ""
    print(f"| {name} | {mean(map(bool, variants)):.0%} | {mean(kept):.1%} | {rate} |", flush=True)


def ours(puns):
    texts, everything, lines = [pun.text for pun in puns], defaultdict(list), []
    for strategy in AugmentOptions().strategies:
        started = time.perf_counter()
        results = client.augment(texts, strategies=[strategy], seed=SEED)
        seconds = time.perf_counter() - started
        variants = [[variant["text"] for variant in result["variants"]] for result in results]
        report(f"`{strategy}`", puns, variants, seconds)
        for text, each in zip(texts, variants, strict=True):
            everything[text] += each
            lines += [json.dumps([strategy, text, variant]) for variant in each]
    report("any", puns, [everything[text] for text in texts])
    return lines


def nlpaug(puns, store):
    import nltk
    from alternatives.generators import contextual_augmenter
    from nlpaug.augmenter.word import SynonymAug
    from nlpaug.model.word_dict import WordNet as TheirWordNet

    from punwright.lexicon.wordnet import WordNet
    from punwright_augment.tagging import Tagger

    # NLTK's own downloads are replaced by the WordNet and the tagger that Punwright has fetched.
    tagger = Tagger(store.default("tagger").folder)

    def tag(words):
        doc = tagger.parse(" ".join(words))
        starts = np.cumsum([0, *(len(word) + 1 for word in words)])
        spans = (doc.char_span(s, s + 1, alignment_mode="expand") for s in starts[:-1].tolist())
        return [(word, span[0].tag_) for word, span in zip(words, spans, strict=True)]

    TheirWordNet.read = lambda self: WordNet(store.default("wordnet").folder)
    nltk.pos_tag = tag
    augmenters = {
        "nlpaug `SynonymAug`": SynonymAug(),
        "nlpaug `ContextualWordEmbsAug`": contextual_augmenter("distilbert/distilroberta-base"),
    }
    for name, augmenter in augmenters.items():
        random.seed(SEED)
        np.random.seed(SEED)
        started = time.perf_counter()
        made = augmenter.augment([pun.text for pun in puns])
        seconds = time.perf_counter() - started
        variants = [
            [t] * (text_key(t) != text_key(p.text)) for p, t in zip(puns, made, strict=True)
        ]
        report(name, puns, variants, seconds)


def threshold(data, store):
    """How similar a text is to the most similar other text."""
    texts = {text_key(e.text): e.text for e in read_pun_examples(data / "train.json")}
    embedder = Embedder(store.default("similarity").folder, store.settings)
    vectors = embedder.embed([canonical(text).text for text in texts.values()])
    nearest = np.sort(vectors @ vectors.T, axis=1)[:, -2]
    percentiles = ", ".join(f"{p}th {np.percentile(nearest, p):.2f}" for p in (50, 90, 95))
    print(f"Similarity to the nearest other text of PunEval train: {percentiles}")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder, models = Path(sys.argv[1]) / "pun_unintended/puneval", ModelStore(load_settings())
    threshold(folder, models)
    examples = [example for example in read_pun_examples(folder / "val.json") if example.is_pun]
    print("| Strategy | Texts with a variant | Gold pun word kept | Texts/s |\n|---|---|---|---|")
    kept_variants = ours(examples)
    if sys.argv[2:]:
        Path(sys.argv[2]).write_text("\n".join(kept_variants))
    if find_spec("nlpaug"):
        nlpaug(examples, models)
