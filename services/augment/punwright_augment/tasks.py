from punwright.handlers import Handlers, Loaders
from punwright.models.store import ModelStore
from punwright.topology import AUGMENT_QUEUE, GENERATE_QUEUE, STRATEGIES
from punwright_augment.service import handler


# Imports are local so that each queue's worker holds only its own libraries.
def _load_quick(store: ModelStore) -> Handlers:
    from punwright_augment.strategies.wordnet import WordNetSynonyms

    return {STRATEGIES["wordnet"]: handler(WordNetSynonyms(store))}


def _load_generators(store: ModelStore) -> Handlers:
    from punwright_augment.strategies.extend import Extend

    return {STRATEGIES["extend"]: handler(Extend(store))}


LOADERS: Loaders = {AUGMENT_QUEUE: _load_quick, GENERATE_QUEUE: _load_generators}
