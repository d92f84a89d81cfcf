from punwright.handlers import Handlers, Loaders
from punwright.models.store import ModelStore
from punwright.topology import AUGMENT_QUEUE, GENERATE_QUEUE, STRATEGIES, SURVEY
from punwright_augment.service import Strategy, handler


# Imports are local so that each queue's worker holds only its own libraries.
def _load_quick(store: ModelStore) -> Handlers:
    from punwright_augment.strategies import contextual, ruin, shorten, word2vec, wordnet
    from punwright_augment.survey import Surveyor
    from punwright_augment.word_tools import WordTools

    tools = WordTools(store)
    strategies: dict[str, Strategy] = {
        "wordnet": wordnet.WordNetSynonyms(tools),
        "word2vec": word2vec.VectorNeighbours(tools),
        "contextual": contextual.Contextual(tools),
        "shorten": shorten.Shorten(tools),
        "ruin": ruin.Ruin(tools),
    }
    return {SURVEY: Surveyor(tools).survey, **_handlers(strategies)}


def _load_generators(store: ModelStore) -> Handlers:
    from punwright.runtime.generator import Generator
    from punwright_augment.rewriting import Rewriter
    from punwright_augment.strategies import back_translation, extend, paraphrase

    model = store.default("extension")
    generator = Generator(model.folder, store.settings)
    rewriter = Rewriter(store, generator)
    strategies: dict[str, Strategy] = {
        "extend": extend.Extend(model.name, generator),
        "back_translation": back_translation.BackTranslation(rewriter),
        "paraphrase": paraphrase.Paraphrase(rewriter),
    }
    return _handlers(strategies)


def _handlers(strategies: dict[str, Strategy]) -> Handlers:
    return {STRATEGIES[name]: handler(strategy) for name, strategy in strategies.items()}


LOADERS: Loaders = {AUGMENT_QUEUE: _load_quick, GENERATE_QUEUE: _load_generators}
