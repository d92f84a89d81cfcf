"""Words and their offsets, and one spelling for texts that differ only in tokenisation."""

import re
import unicodedata
from dataclasses import dataclass

from punwright.errors import InvalidInput

Span = tuple[int, int]

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f])+"
_CLITIC = r"(?: ?['’] ?(?:s|t|m|d|re|ve|ll)| n ?['’] ?t)\b"
_WORD = re.compile(rf"{_LETTERS}(?:{_CLITIC})*", re.IGNORECASE)
_PIECE = re.compile(rf"(?P<word>{_WORD.pattern})|\S", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"""
      (?P<markup></?[A-Za-z][^<>\n]{0,200}> | &(?:[A-Za-z]{2,8}|\#\w{2,7});)
    | (?:https?://|www\.)\S*[\w/]
    | (?<![\w.+-])[\w.+-]{0,64}[@\#]\w(?:[\w.-]*\w)?
    | \[[^\]\n]{1,60}\] | [$%]?\{\{?[^}\n]{0,60}\}\}? | \$[A-Za-z_]\w*
    | (?<!\d)%(?:\(\w+\)|\d\$)?[-+\#0-9.*]{0,6}(?:ll|[lhzj])?[A-Za-z@]
    """,
    re.VERBOSE,
)
_ARTICLE = re.compile(r"(?<![\w'’-])(an?)\s+$", re.IGNORECASE)
_SILENT_H = re.compile(r"h(?:our|onest|ono|eir)")
_CONSONANT_SOUND = re.compile(r"[^aeiou]|eu|ew|onc?e\b|u(?:ni(?![mnd])|[bfkrstv][aeiou]|nanim)")
_EDIT_MARK = re.compile(r"<([^<>]+)/>")

# Every data set spells quotation marks its own way, so models never see them.
_QUOTES = frozenset("'\"`‘’“”„«»")
_PLAIN_PUNCTUATION = {"–": "-", "—": "-", "…": "..."}
_NO_SPACE_BEFORE = frozenset(".,!?;:)]%-")
_NO_SPACE_AFTER = frozenset("([$-")


@dataclass(frozen=True, slots=True)
class Word:
    """A word's place in the text as sent, and in the canonical text."""

    start: int
    end: int
    canonical_start: int
    canonical_end: int


@dataclass(frozen=True, slots=True)
class Canonical:
    text: str
    words: list[Word]


def canonical(text: str) -> Canonical:
    """Respace a text so that `I ' m on a roll .` and `I'm on a roll.` become the same."""
    out = ""
    words = []
    for match in _PIECE.finditer(text):
        piece = _PLAIN_PUNCTUATION.get(match[0], _respell(match[0]))
        if piece in _QUOTES:
            continue
        if out and out[-1] not in _NO_SPACE_AFTER and piece[0] not in _NO_SPACE_BEFORE:
            out += " "
        if match["word"]:
            words.append(Word(match.start(), match.end(), len(out), len(out) + len(piece)))
        out += piece
    return Canonical(out, words)


def _respell(piece: str) -> str:
    return unicodedata.normalize("NFC", piece.replace(" ", "").replace("’", "'"))


def fold(word: str) -> str:
    """A word in the form in which it is compared and looked up."""
    return _respell(word).casefold()


def match_case(word: str, model: str) -> str:
    """A word with the capitals of the one whose place it takes."""
    if len(model) > 1 and model.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() else word


def with_article_fixed(before: str, rest: str) -> str:
    """The two joined, with an `a` or `an` at the end of the first made to suit the second."""
    if not (article := _ARTICLE.search(before)):
        return before + rest
    lower = rest.lower()
    fitting = "an" if _SILENT_H.match(lower) or not _CONSONANT_SOUND.match(lower) else "a"
    if fitting == article[1].lower():
        return before + rest
    model = "AN" if article[1].isupper() and rest[:2].isupper() else article[1]
    return before[: article.start()] + match_case(fitting, model) + before[article.end(1) :] + rest


def words_of(text: str) -> list[str]:
    return [fold(word) for word in _WORD.findall(text)]


def has_words(text: str) -> bool:
    return _WORD.search(text) is not None


def occurrences(text: str, phrase: str) -> list[Span]:
    """Where a word or phrase stands whole, whatever its case, spacing or apostrophes."""
    parts = ("['’]" if p in "'’" else re.escape(p) for p in re.findall(r"\w+|\S", phrase))
    pattern = re.sub(r"(?<=\w)\0(?=\w)", r"\\s+", "\0".join(parts)).replace("\0", r"\s*")
    found = re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE) if pattern else ()
    return [match.span() for match in found]


def find_word(text: str, word: str) -> Span | None:
    """Where a pun word is. Files often give it uninflected, and puns favour the last use."""
    if not has_words(word):
        return None
    stem = re.escape(word.strip().rstrip("ey") or word)
    inflected = [match.span() for match in re.finditer(rf"\b{stem}\w*", text, re.IGNORECASE)]
    return max(occurrences(text, word) or inflected, default=None)


def placeholders(text: str) -> list[Span]:
    """Format fields, tags, links and handles: parts that are not the writer's prose."""
    return [match.span() for match in _PLACEHOLDER.finditer(text)]


def without_placeholders(text: str, stand_in: str = " ") -> str:
    """A text of the same length, in which markup is blank and any other placeholder a letter."""
    return _PLACEHOLDER.sub(
        lambda match: (" " if match["markup"] else stand_in).center(len(match[0])), text
    )


def is_unicode(text: str) -> bool:
    """JSON can carry half of a surrogate pair, which no tokenizer or encoder accepts."""
    return re.search("[\ud800-\udfff]", text) is None


def text_key(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation."""
    return "".join(words_of(text)).replace("'", "")


@dataclass(frozen=True, slots=True)
class Edit:
    """A headline after its marked word was swapped; `start` and `end` hold the new word."""

    text: str
    start: int
    end: int
    replaced: str

    @property
    def unedited(self) -> str:
        return self.text[: self.start] + self.replaced + self.text[self.end :]


def apply_edit(original: str, edit: str) -> Edit:
    marks = list(_EDIT_MARK.finditer(original))
    if len(marks) != 1:
        raise InvalidInput(f"original must mark one word as <word/>, and it marks {len(marks)}")
    start, end = marks[0].span()
    return Edit(original[:start] + edit + original[end:], start, start + len(edit), marks[0][1])
