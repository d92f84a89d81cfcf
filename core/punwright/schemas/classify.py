from typing import Literal

from pydantic import BaseModel, Field

from punwright.schemas.common import ItemError, ModelName, Record, Share, Strict, Texts, example


class ClassifyOptions(Strict):
    explain: bool = Field(False, description="Add the pun's kind, target and senses.")
    model: ModelName | None = None
    threshold: Share | None = Field(None, description="Replaces the model's own threshold.")


class ClassifyRequest(ClassifyOptions):
    model_config = example({"texts": ["I used to be a banker, but I lost interest."]})

    texts: Texts


class Sense(BaseModel):
    key: str = Field(description="A WordNet 3.1 sense key.")
    gloss: str


class Candidate(BaseModel):
    """The likeliest pun word, whatever the verdict. Offsets count code points."""

    word: str
    start: int
    end: int
    kind: Literal["homographic", "heterographic"] | None = None
    target: str | None = None
    senses: list[Sense] | None = None


class ClassifyResult(Record):
    is_pun: bool
    probability: float
    candidate: Candidate


class ClassifyResponse(BaseModel):
    model: str
    results: list[ClassifyResult | ItemError]
