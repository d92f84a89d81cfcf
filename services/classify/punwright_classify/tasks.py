from punwright.handlers import Handlers, Loaders
from punwright.models.store import ModelStore
from punwright.topology import CLASSIFY_QUEUE, DETECT, EXPLAIN
from punwright_classify.explain.service import Explainer
from punwright_classify.service import ClassifyService


def _load(store: ModelStore) -> Handlers:
    return {DETECT: ClassifyService(store).detect, EXPLAIN: Explainer(store).explain}


LOADERS: Loaders = {CLASSIFY_QUEUE: _load}
