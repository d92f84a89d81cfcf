"""Dropping what RAKE finds least important.

Dropping any word outside a key phrase leaves broken English, so only the parts that grammar makes
optional are offered: adjectives, adverbs, asides and adjuncts.
"""

import re
from collections.abc import Iterator

from punwright.text import Span, match_case, words_of
from punwright_augment.rake import keyword_scores
from punwright_augment.sentences import negations
from punwright_augment.service import Draft, Source
from punwright_augment.substitution import Change, changed
from punwright_augment.tagging import Token, is_joined, is_name, span_of
from punwright_augment.word_tools import WordTools

_ADJUNCT_OPENERS = {"at", "during", "after", "before", "near", "in", "on", "while", "since"}
# These take a place as a part of their meaning: `put it on the shelf`.
_NEEDING_A_PLACE = {
    "be",
    "put",
    "place",
    "keep",
    "set",
    "lay",
    "live",
    "get",
    "end",
    "stay",
    "go",
    "leave",
}
_LOAD_BEARING = {
    *("too", "so", "as", "how", "more", "most", "less", "least", "when", "where", "why", "only"),
    *("enough", "long", "far", "well", "back", "away", "there", "here", "much", "many", "few"),
    *("little", "other", "same", "next", "last", "first", "rather", "ago", "up", "down", "out"),
    *("off", "over", "around", "own", "such", "almost", "longer", "once", "about", "right", "all"),
}
_FEWEST_WORDS_LEFT = 4
_LONGEST_DROPPED_SHARE = 0.4
_TRIES = 20


class Shorten:
    shortfall = "few parts of the text are unprotected and can go without breaking its grammar"

    def __init__(self, tools: WordTools) -> None:
        self._tools = tools

    def vary(self, source: Source, n: int) -> Iterator[Draft]:
        text, keywords = source.text, keyword_scores(source.text)
        optional = filter(self._is_optional, self._tools.tagger.parse(text))
        cuts = [cut for token in optional if (cut := _cut(source, token))]
        cuts.sort(
            key=lambda c: sum(s for (start, _), s in keywords.items() if c[0] <= start < c[1])
        )
        for _ in range(_TRIES if cuts else 0):
            # The least important cut is the likeliest, and a second may join it.
            weights = [1 / (rank + 1) ** 2 for rank in range(len(cuts))]
            first, second = source.rng.choices(cuts, weights, k=2)
            is_apart = first[1] < second[0] or second[1] < first[0]
            shorter = changed(source, [first, second] if is_apart else [first])
            if shorter and len(words_of(shorter)) >= _FEWEST_WORDS_LEFT:
                yield Draft(shorter, "rake")

    def _is_optional(self, token: Token) -> bool:
        head, role = token.head, token.dep_
        if (
            token.lower_ in _LOAD_BEARING
            or is_name(token)
            or is_joined(token)
            or not token.is_alpha
        ):
            return False
        if self._tools.wordnet.lemmas(f"{token.lower_}_{head.lemma_}"):
            return False
        if role == "amod":
            has_partner = any(c.dep_ in ("conj", "prep") for c in token.children)
            return bool(
                token.tag_ == "JJ" and head.pos_ == "NOUN" and token.i < head.i and not has_partner
            )
        if role == "advmod":
            return bool(token.tag_ == "RB" and (token.i < head.i or token.lower_.endswith("ly")))
        if role == "prep" and not any(child.dep_ == "pcomp" for child in token.children):
            is_needed = head.lemma_ in _NEEDING_A_PLACE or head.pos_ not in ("VERB", "NOUN")
            is_bound = head.pos_ == "VERB" and token.i == head.i + 1
            return (
                token.lower_ in _ADJUNCT_OPENERS
                and token.n_rights > 0
                and not is_needed
                and not is_bound
            )
        return bool(role == "intj") or bool(
            role == "mark" and token.lower_ == "that" and head.dep_ == "ccomp"
        )


def _cut(source: Source, token: Token) -> Change | None:
    """The token and all that hangs on it, with the spaces and commas that only it needed."""
    text = source.text
    words = [each for each in token.subtree if not each.is_punct and not each.is_space]
    span: Span = (words[0].idx, span_of(words[-1])[1])
    dropped = text[slice(*span)]
    is_long = len(dropped) > len(text) * _LONGEST_DROPPED_SHARE
    if (
        is_long
        or negations(dropped)
        or re.search(r"[\n\t\"“”]|' '", dropped)
        or source.touches(*span)
    ):
        return None

    before, after = text[: span[0]], text[span[1] :]
    opening = re.search(r"\s?(,|--|—|–)\s?$", before)
    closing = re.match(r"\s?(,|--|—|–)\s?", after)
    if not words_of(re.split(r"[.!?\n\"“]|' '", before)[-1]):
        following = re.match(r"[ ,]+([^\W\d_])", after)
        if not following or source.touches(span[1], span[1] + following.end()):
            return None
        return span[0], span[1] + following.end(), match_case(following[1], dropped[0])
    if opening and closing:
        return opening.start(), span[1] + closing.end(), " "
    if opening and not re.match(r" \w", after):
        return opening.start(), span[1], ""
    if closing and token.dep_ == "amod":
        return span[0], span[1] + closing.end(), ""
    if re.match(r" \w", after) and before.endswith(" "):
        return span[0], span[1] + 1, ""
    return (span[0] - 1, span[1], "") if before.endswith(" ") else None
