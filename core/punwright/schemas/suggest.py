from typing import Annotated

from pydantic import BaseModel, Field

from punwright.limits import MAX_ITEMS, MAX_SUGGESTIONS, MAX_TEXT_CHARS
from punwright.schemas.common import Record, Strict, example
from punwright.schemas.phonetic import Category


class SuggestRequest(Strict):
    model_config = example({"topic": "cheese", "texts": ["Have a great day"]})

    topic: Category
    texts: list[Annotated[str, Field(max_length=MAX_TEXT_CHARS)]] | None = Field(
        None, max_length=MAX_ITEMS, description="Without any, well-known phrases are used."
    )
    limit: int = Field(20, ge=1, le=MAX_SUGGESTIONS)


class Suggestion(Record):
    text: str
    original: str
    word: str = Field(description="The topic's word that was put in.")
    replaced: str = Field(description="The word, or the part of one, that it stands for.")
    start: int = Field(description="Where `word` is in `text`.")
    end: int
    score: float


class SuggestResponse(BaseModel):
    results: list[Suggestion]
