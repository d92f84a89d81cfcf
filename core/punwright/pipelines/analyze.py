from punwright.handlers import Result
from punwright.pipelines.classify import explained, public, tally_puns
from punwright.pipelines.flow import Call, Flow, Item, Pipeline, first_error
from punwright.schemas.analyze import AnalyzeOptions, AnalyzeResult
from punwright.topology import DETECT, EXPLAIN, SCORE, TARGETS

_SOUND_ALIKES_SHOWN = 5


def _analyze(items: list[Item], options: AnalyzeOptions) -> Flow:
    texts = [item["text"] for item in items]
    verdicts, scores = yield [Call(DETECT, texts, {"screen": True}), Call(SCORE, items)]
    verdicts = yield from explained(texts, verdicts)
    return [
        first_error(verdict, score)
        or {**public(verdict), "funniness": score["score"], "sounds_like": _sounds_like(verdict)}
        for verdict, score in zip(verdicts, scores, strict=True)
    ]


def _sounds_like(verdict: Result) -> list[Result]:
    whole = [target for target in verdict["targets"] if target["via"] == "whole"]
    return [{"word": t["word"], "score": t["score"]} for t in whole[:_SOUND_ALIKES_SHOWN]]


ANALYZE = Pipeline(
    AnalyzeOptions,
    AnalyzeResult,
    _analyze,
    lambda _: [DETECT, SCORE, TARGETS, EXPLAIN],
    tally=tally_puns,
    result_bytes=lambda *_: 650,
)
