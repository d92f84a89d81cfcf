"""Finding the parts of a text that no strategy may change."""

from collections.abc import Sequence

from punwright.handlers import Result
from punwright.text import Span, fold, occurrences, placeholders
from punwright_augment.tagging import span_of
from punwright_augment.word_tools import WordTools

_MOST_SETUP_WORDS = 2
_LEAST_SETUP_COSINE = 0.12


class Surveyor:
    def __init__(self, tools: WordTools) -> None:
        self._tools = tools

    def survey(self, items: list[Result], protect: Sequence[str]) -> list[Result]:
        """`asked` has placeholders and the user's phrases; `joke` has the pun and its set-up."""
        # The word-level strategies come next, and find the parses waiting.
        self._tools.tagger.read_ahead(item["text"] for item in items)
        results = []
        for item in items:
            text, suspects = item["text"], item["suspects"]
            asked = placeholders(text)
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
        closeness = {
            span: self._tools.vectors.kinship(other, word) for span, other in content.items()
        }
        nearest = sorted(closeness, key=lambda span: -closeness[span])[:_MOST_SETUP_WORDS]
        return [
            *(span for span in content if pun[0] - span[1] == 1 or span[0] - pun[1] == 1),
            *(span for span in nearest if closeness[span] >= _LEAST_SETUP_COSINE),
        ]
