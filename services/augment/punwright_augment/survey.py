"""Finding the parts of a text that no strategy may change."""

import re
from collections.abc import Sequence

import numpy as np

from punwright.handlers import Result
from punwright.text import Span, fold, occurrences
from punwright_augment.tagging import span_of
from punwright_augment.word_tools import WordTools

_PLACEHOLDER = re.compile(
    r"""
      (?:https?://|www\.)\S*[\w/]
    | [\w.+-]{0,64}[@\#]\w(?:[\w.-]*\w)?
    | \[[^\]\n]{1,60}\] | \{[^}\n]{0,60}\} | </?\w[^>\n]{0,200}>
    | %(?:\(\w+\))?[sd] | \$[A-Za-z_]\w*
    """,
    re.VERBOSE,
)
_MOST_SETUP_WORDS = 2
_LEAST_SETUP_COSINE = 0.12
_COMMON_WORDS = 2_000


class Surveyor:
    def __init__(self, tools: WordTools) -> None:
        self._tools = tools
        # Common words lie near everything, until their shared direction is taken out.
        self._common = tools.vectors.matrix[:_COMMON_WORDS].mean(0)

    def survey(self, items: list[Result], protect: Sequence[str]) -> list[Result]:
        """`asked` has placeholders and the user's phrases; `joke` has the pun and its set-up."""
        results = []
        for item in items:
            text, suspects = item["text"], item["suspects"]
            asked = [match.span() for match in _PLACEHOLDER.finditer(text)]
            asked += [span for phrase in protect for span in occurrences(text, phrase)]
            setup = self._setup(text, suspects[0]) if suspects else []
            results.append({"asked": asked, "joke": [*suspects, *setup]})
        return results

    def _setup(self, text: str, pun: Span) -> list[Span]:
        """The pun word's neighbours, as in `baited breath`, and the words nearest its meaning."""
        word = fold(text[slice(*pun)])
        content = {
            span_of(token): token.lower_
            for token in self._tools.tagger.parse(text)
            if token.is_alpha
            and not token.is_stop
            and token.lemma_ != "say"
            and token.lower_ != word
        }
        closeness = {span: self._kinship(other, word) for span, other in content.items()}
        nearest = sorted(closeness, key=lambda span: -closeness[span])[:_MOST_SETUP_WORDS]
        return [
            *(span for span in content if pun[0] - span[1] == 1 or span[0] - pun[1] == 1),
            *(span for span in nearest if closeness[span] >= _LEAST_SETUP_COSINE),
        ]

    def _kinship(self, a: str, b: str) -> float:
        vectors = self._tools.vectors
        if a not in vectors or b not in vectors:
            return 0
        x, y = vectors[a] - self._common, vectors[b] - self._common
        return float(x @ y / (np.linalg.norm(x) * np.linalg.norm(y)))
