from punwright.handlers import Handlers, Loaders
from punwright.models.store import ModelStore
from punwright.topology import FUNNINESS_QUEUE, IBEN_QUEUE, SCORE, SCORE_WITH_IBEN


# Imports are local so that each queue's worker holds only its own libraries.
def _load_default(store: ModelStore) -> Handlers:
    from punwright_funniness.service import FunninessService

    return {SCORE: FunninessService(store).score}


def _load_iben(store: ModelStore) -> Handlers:
    from punwright_funniness.iben.service import IbenService

    return {SCORE_WITH_IBEN: IbenService(store).score}


def _fetch_iben(store: ModelStore) -> None:
    from punwright_funniness.iben.service import fetch_parts

    fetch_parts(store)


LOADERS: Loaders = {FUNNINESS_QUEUE: _load_default, IBEN_QUEUE: _load_iben}
FETCHERS = {IBEN_QUEUE: _fetch_iben}
