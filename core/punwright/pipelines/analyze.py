from punwright.pipelines.classify import explained, sounds_like
from punwright.pipelines.flow import Call, Flow, Item, Pipeline, first_error
from punwright.schemas.analyze import AnalyzeOptions, AnalyzeResult
from punwright.topology import DETECT, ECHOES, EXPLAIN, SCORE

_SOUND_ALIKES_SHOWN = 5


def _analyze(items: list[Item], options: AnalyzeOptions) -> Flow:
    texts = [item["text"] for item in items]
    verdicts, scores, echoes = yield [Call(DETECT, texts), Call(SCORE, items), Call(ECHOES, texts)]
    results = yield from explained(texts, verdicts, echoes)
    return [
        first_error(result, score)
        or {
            **result,
            "funniness": score["score"],
            "sounds_like": sounds_like(result, echo)[:_SOUND_ALIKES_SHOWN],
        }
        for result, score, echo in zip(results, scores, echoes, strict=True)
    ]


ANALYZE = Pipeline(
    AnalyzeOptions, AnalyzeResult, _analyze, lambda _: [DETECT, SCORE, ECHOES, EXPLAIN]
)
