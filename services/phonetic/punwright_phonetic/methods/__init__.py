"""One module per way of scoring how alike two sounds are."""

from collections.abc import Callable
from pathlib import Path

from punwright.schemas.phonetic import MethodName
from punwright_phonetic.methods.aligned import Aligned
from punwright_phonetic.methods.base import Method
from punwright_phonetic.methods.ngram import Ngram

# Each is given the folder of the service's trained weights.
METHODS: dict[MethodName, Callable[[Path], Method]] = {
    "aligned": Aligned,
    "ngram": lambda _: Ngram(),
}
