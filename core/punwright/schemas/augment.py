from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BaseModel, Field, model_validator

from punwright.limits import MAX_ITEMS, MAX_PROTECTED, MAX_QUERY_CHARS, MAX_VARIANTS
from punwright.schemas.common import ItemError, Record, Share, Strict, Texts, example
from punwright.schemas.filter import DEFAULT_THRESHOLD, PAPER_FILTERS, FilterNames

StrategyName = Literal[
    "wordnet", "word2vec", "back_translation", "paraphrase", "shorten", "extend",
    "contextual", "ruin",
]  # fmt: skip
RuinKind = Literal["plausible", "on_topic", "synonym", "related", "sound_alike", "random"]

_PAPER_STRATEGIES: list[StrategyName] = list(get_args(StrategyName)[:6])
# Two per strategy, so that back-translation goes through both languages.
_PAPER = {"strategies": _PAPER_STRATEGIES, "filters": PAPER_FILTERS, "protect_pun": False, "n": 2}


class AugmentOptions(Strict):
    preset: Literal["paper"] | None = Field(
        None, description="The six strategies and three filters of the paper, as other defaults."
    )
    strategies: list[StrategyName] = Field(
        [*_PAPER_STRATEGIES, "contextual"], min_length=1, max_length=20
    )
    n: int = Field(1, ge=1, le=MAX_VARIANTS, description="Variants to try, per strategy.")
    seed: int | None = None
    protect: list[Annotated[str, Field(min_length=1, max_length=MAX_QUERY_CHARS)]] = Field(
        [], max_length=MAX_PROTECTED, description="Words and phrases that must not change."
    )
    protect_pun: bool = Field(
        True, description="Protect the pun word and the words that set it up."
    )
    filters: FilterNames | None = Field(None, description="Replaces each strategy's own filters.")
    threshold: Share = Field(DEFAULT_THRESHOLD, description="The least similarity that is kept.")
    ruin_kinds: list[RuinKind] = Field(list(get_args(RuinKind)), min_length=1, max_length=20)

    @model_validator(mode="before")
    @classmethod
    def _apply_preset(cls, given: Any) -> Any:
        return (
            _PAPER | given if isinstance(given, dict) and given.get("preset") == "paper" else given
        )


class AugmentJobOptions(AugmentOptions):
    negative_label: str | None = Field(
        None, description="How the file says `not a pun`, if not as 0, false, no or n."
    )


class AugmentRequest(AugmentOptions):
    model_config = example(
        {"texts": ["The tired old banker quit his job because he lost interest."], "seed": 7}
    )

    texts: Texts
    pun_words: list[str | None] | None = Field(
        None, max_length=MAX_ITEMS, description="One per text. Null has the word located."
    )

    @model_validator(mode="after")
    def _has_a_pun_word_per_text(self) -> Self:
        if self.pun_words is not None and len(self.pun_words) != len(self.texts):
            raise ValueError("pun_words: give one for each text")
        return self


class PunWord(BaseModel):
    word: str
    start: int
    end: int


class Variant(Record):
    text: str
    strategy: str
    model: str
    via: str | None = Field(description="The language, the side extended, or the kind of ruin.")
    flips_label: bool = Field(description="True for `ruin`: the variant is no longer a pun.")
    pun: PunWord | None = Field(description="Where the pun word is in the variant.")


class Rejection(Record):
    text: str
    strategy: str
    reason: str


class AugmentResult(Record):
    pun: PunWord | None = Field(description="The given or located pun word.")
    variants: list[Variant]
    rejected: list[Rejection]
    notes: list[str] = Field(description="Why a strategy made fewer than `n` variants.")


class AugmentResponse(BaseModel):
    results: list[AugmentResult | ItemError]
