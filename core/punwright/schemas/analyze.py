from pydantic import BaseModel, Field

from punwright.schemas.classify import ClassifyResult
from punwright.schemas.common import ItemError, Strict, Texts, example
from punwright.schemas.phonetic import ScoredWord


class AnalyzeOptions(Strict):
    pass


class AnalyzeRequest(AnalyzeOptions):
    model_config = example({"texts": ["The baker quit because she didn't knead the dough."]})

    texts: Texts


class AnalyzeResult(ClassifyResult):
    funniness: float
    sounds_like: list[ScoredWord] = Field(description="Words that sound like the candidate.")


class AnalyzeResponse(BaseModel):
    models: dict[str, str] = Field(description="The model that ran, by role.")
    results: list[AnalyzeResult | ItemError]
