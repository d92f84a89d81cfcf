"""One module per filter. Each says whether it rejects a case."""

from collections.abc import Callable

from punwright.schemas.filter import FilterName
from punwright_filter.case import Case
from punwright_filter.filters import duplicate, last_words, pun_kept, similarity

FILTERS: dict[FilterName, Callable[[Case], bool]] = {
    "duplicate": duplicate.rejects,
    "last_words": last_words.rejects,
    "similarity": similarity.rejects,
    "pun_kept": pun_kept.rejects,
}
