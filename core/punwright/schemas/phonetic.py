from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, StringConstraints, model_validator

from punwright.limits import MAX_LIST_WORDS, MAX_QUERY_CHARS, MAX_RESULTS
from punwright.schemas.common import Record, Strict

MethodName = Literal["aligned", "ngram"]
Accent = Literal["rhotic", "non_rhotic"]
Side = Literal["left", "right"]


def _example(value: str) -> dict[str, Any]:
    """Swagger UI fills a query field from `example`, and ignores the newer `examples`."""
    return {"example": value}


def _split_at_commas(values: Any) -> Any:
    if not isinstance(values, list):
        return values
    return [word for value in values for word in str(value).split(",") if word.strip()]


Phrase = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_QUERY_CHARS)
]
Category = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=5 * MAX_QUERY_CHARS),
    Field(description="A word, a phrase, or example words with commas between them."),
]
OwnWords = Annotated[
    list[Phrase],
    BeforeValidator(_split_at_commas),
    Field(max_length=MAX_LIST_WORDS, description="Your own list, in place of a category."),
]
Limit = Annotated[int, Field(ge=1, le=MAX_RESULTS)]
SoundText = Annotated[Phrase, Field(description="ARPAbet in capitals, as in `F AO R`, or a word.")]


class Hearing(Strict):
    """How words are pronounced for one request."""

    accent: Accent = "rhotic"
    pronounce: list[Phrase] = Field(
        [], max_length=50, description="A word, a colon and ARPAbet, as in `gif:JH IH1 F`."
    )


class WordFilters(Hearing):
    """Conditions that a word must meet, all in one of its pronunciations."""

    contains: list[SoundText] = Field([], max_length=10)
    starts_with: SoundText | None = None
    ends_with: SoundText | None = None
    rhymes_with: SoundText | None = None
    syllables: int | None = Field(None, ge=1, le=20)
    stress: str | None = Field(
        None,
        pattern=r"^[012?]{1,20}$",
        description="Per syllable: 1 stressed, 0 unstressed, 2 secondary, ? any.",
    )
    offensive: bool = Field(False, description="Let slurs and obscenities through.")


class SearchQuery(WordFilters):
    limit: Limit = 50


class RelatedQuery(WordFilters):
    category: Category = Field(json_schema_extra=_example("sea creatures"))
    limit: Limit = 100


class SoundsLikeQuery(WordFilters):
    word: Phrase = Field(json_schema_extra=_example("lettuce"))
    limit: Limit = 20
    method: MethodName = "aligned"


class SimilarityQuery(Hearing):
    a: Phrase = Field(json_schema_extra=_example("lettuce"))
    b: Phrase = Field(json_schema_extra=_example("let us"))
    method: MethodName = "aligned"


class PairsQuery(WordFilters):
    left: Category | None = Field(None, json_schema_extra=_example("colors"))
    right: Category | None = Field(None, json_schema_extra=_example("cars"))
    left_words: OwnWords = Field([])
    right_words: OwnWords = Field([])
    pin: Phrase | None = Field(None, description="Search this one word against the other list.")
    pin_side: Side | None = Field(None, description="By default, the side whose list has the pin.")
    filter_side: Side | Literal["both"] = Field("both", description="The list to filter.")
    list_size: int = Field(400, ge=1, le=MAX_LIST_WORDS, description="Words taken per category.")
    limit: Limit = 50
    method: MethodName = "aligned"

    @model_validator(mode="after")
    def _has_two_sides(self) -> Self:
        sides = {"left": (self.left, self.left_words), "right": (self.right, self.right_words)}
        for name, (category, words) in sides.items():
            if category and words:
                raise ValueError(f"{name}: give `{name}` or `{name}_words`, not both")
        missing = [name for name, given in sides.items() if not any(given)]
        if self.pin and len(missing) == 1 and self.pin_side in (None, missing[0]):
            return self
        if missing:
            raise ValueError(f"{missing[0]}: give a category, or a list in `{missing[0]}_words`")
        return self


class DomainsQuery(WordFilters):
    category: Category | None = Field(None, json_schema_extra=_example("fish"))
    words: OwnWords = Field([])
    restricted: bool = Field(False, description="Add endings that the public cannot register.")
    limit: Limit = 50
    method: MethodName = "aligned"

    @model_validator(mode="after")
    def _has_one_list(self) -> Self:
        if bool(self.category) == bool(self.words):
            raise ValueError("category: give either a category, or a list in `words`")
        return self


class ScoredWord(Record):
    word: str
    score: float


class Pronunciation(BaseModel):
    phonemes: str
    guessed: bool = Field(description="No dictionary has the word, so a model guessed.")


class WordsResponse(BaseModel):
    results: list[ScoredWord]


class SoundsLikeResponse(WordsResponse):
    pronunciations: list[Pronunciation] = Field(description="How the given word was heard.")
    guessed: bool


class SimilarityResponse(Record):
    score: float
    a: Pronunciation
    b: Pronunciation
    guessed: bool


class Match(Pronunciation):
    """One word of a pair, and the part of it that the other word echoes."""

    sounds: str
    start: int = Field(description="The matching letters' place in the word.")
    end: int


class Pair(Record):
    left: str
    right: str
    score: float
    left_match: Match
    right_match: Match
    blend: str | None = Field(description="Both words spelled as one, where they overlap enough.")


class PairsResponse(BaseModel):
    left: list[ScoredWord]
    right: list[ScoredWord]
    results: list[Pair]


class Domain(Record):
    domain: str
    score: float
    word: str
    kind: Literal["echo", "completion"] = Field(
        description="The ending sounds like the name, or spells its last letters."
    )


class DomainsResponse(BaseModel):
    results: list[Domain]
