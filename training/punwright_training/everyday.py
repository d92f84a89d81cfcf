"""Ordinary sentences to train against: WordNet's usage examples."""

from punwright.lexicon.wordnet import WordNet
from punwright.models.store import ModelStore

_FEWEST_WORDS = 5


def everyday_sentences(store: ModelStore) -> list[str]:
    store.pull("wordnet")
    wordnet = WordNet(store.default("wordnet").folder)
    examples = {
        example.strip() for synset in wordnet.all_synsets() for example in synset.examples()
    }
    return sorted(
        f"{text[0].upper()}{text[1:]}{'.' if text[-1].isalnum() else ''}"
        for text in examples
        if len(text.split()) >= _FEWEST_WORDS
    )
