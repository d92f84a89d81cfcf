"""The services, their queues, and the operations that travel on each queue."""

from dataclasses import dataclass
from typing import Any

from punwright.models.entry import Role

# A chunk size holds for texts of up to about this length. Longer ones make smaller chunks.
_USUAL_CHARS = 150


@dataclass(frozen=True)
class Queue:
    """One worker process reads each queue, so a slow queue never holds up a quick one."""

    name: str
    service: str
    roles: tuple[Role, ...]
    # Its worker waits on standby, and fetches its models when they are first asked for.
    on_request: bool = False


@dataclass(frozen=True)
class Operation:
    """A function from a list of items to a list of results of the same length."""

    name: str
    queue: Queue
    # Items per task. It bounds how long a direct call waits behind a job.
    chunk_size: int
    # The role whose chosen model the handler is told about, as `model`.
    role: Role | None = None

    def is_full(self, items: int, chars: int) -> bool:
        return items >= self.chunk_size or chars >= self.chunk_size * _USUAL_CHARS


def chars_of(item: Any) -> int:
    """The length of an item's longest text."""
    if isinstance(item, dict):
        return max(map(chars_of, item.values()), default=0)
    return len(item) if isinstance(item, str) else 0


AUGMENT_QUEUE = Queue("augment", "augment", ("wordnet", "tagger", "vectors", "masked_lm"))
GENERATE_QUEUE = Queue(
    "generate",
    "augment",
    ("extension", "paraphrase", "en_de", "de_en", "en_fr", "fr_en", "vectors"),
)
FILTER_QUEUE = Queue("filter", "filter", ("similarity",))
CLASSIFY_QUEUE = Queue(
    "classify", "classify", ("pun", "explainer", "similarity", "wordnet", "vectors", "masked_lm")
)
FUNNINESS_QUEUE = Queue("funniness", "funniness", ("funniness",))
IBEN_QUEUE = Queue("iben", "funniness", ("iben",), on_request=True)
PHONETIC_QUEUE = Queue("phonetic", "phonetic", ("vectors", "sounds"))

QUEUES = {
    queue.name: queue
    for queue in (
        AUGMENT_QUEUE,
        GENERATE_QUEUE,
        FILTER_QUEUE,
        CLASSIFY_QUEUE,
        FUNNINESS_QUEUE,
        IBEN_QUEUE,
        PHONETIC_QUEUE,
    )
}
SERVICES = tuple(dict.fromkeys(queue.service for queue in QUEUES.values()))

DETECT = Operation("classify.detect", CLASSIFY_QUEUE, 128, "pun")
EXPLAIN = Operation("classify.explain", CLASSIFY_QUEUE, 32)
SCORE = Operation("funniness.score", FUNNINESS_QUEUE, 64, "funniness")
SCORE_WITH_IBEN = Operation("funniness.iben", IBEN_QUEUE, 32, "iben")
JUDGE = Operation("filter.judge", FILTER_QUEUE, 128, "similarity")
RELATED = Operation("phonetic.related", PHONETIC_QUEUE, 4)
SOUNDS_LIKE = Operation("phonetic.sounds_like", PHONETIC_QUEUE, 16)
SIMILARITY = Operation("phonetic.similarity", PHONETIC_QUEUE, 64)
PAIRS = Operation("phonetic.pairs", PHONETIC_QUEUE, 4)
DOMAINS = Operation("phonetic.domains", PHONETIC_QUEUE, 4)
SEARCH = Operation("phonetic.search", PHONETIC_QUEUE, 16)
ECHOES = Operation("phonetic.echoes", PHONETIC_QUEUE, 64)
SWAPS = Operation("phonetic.swaps", PHONETIC_QUEUE, 1)
TARGETS = Operation("phonetic.targets", PHONETIC_QUEUE, 64)

SURVEY = Operation("augment.survey", AUGMENT_QUEUE, 128)

STRATEGIES = {
    "wordnet": Operation("augment.wordnet", AUGMENT_QUEUE, 64),
    "word2vec": Operation("augment.word2vec", AUGMENT_QUEUE, 64),
    "contextual": Operation("augment.contextual", AUGMENT_QUEUE, 64),
    "shorten": Operation("augment.shorten", AUGMENT_QUEUE, 64),
    "ruin": Operation("augment.ruin", AUGMENT_QUEUE, 64),
    "extend": Operation("augment.extend", GENERATE_QUEUE, 128),
    "back_translation": Operation("augment.back_translation", GENERATE_QUEUE, 24),
    "paraphrase": Operation("augment.paraphrase", GENERATE_QUEUE, 12),
}

OPERATIONS = (
    *(DETECT, EXPLAIN, SCORE, SCORE_WITH_IBEN, JUDGE),
    *(RELATED, SOUNDS_LIKE, SIMILARITY, PAIRS, DOMAINS, SEARCH, ECHOES, TARGETS, SWAPS),
    *(SURVEY, *STRATEGIES.values()),
)


def queues_of(*services: str, on_request: bool = False) -> list[Queue]:
    """Those that a service needs to be ready, and with `on_request` its others too."""
    return [q for q in QUEUES.values() if q.service in services and q.on_request <= on_request]


def roles_of(*services: str) -> list[Role]:
    """WordNet takes minutes to unpack. Where another process is at it, the rest need not wait."""
    roles = dict.fromkeys(role for queue in queues_of(*services) for role in queue.roles)
    return sorted(roles, key=lambda role: role in ("wordnet", "sounds"))
