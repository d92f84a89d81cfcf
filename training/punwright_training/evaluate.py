"""Scoring a served model on a labelled file."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import StatisticsError, correlation, fmean
from typing import Any

from punwright.client import Client, Results
from punwright.errors import InvalidInput
from punwright.models.catalog import catalog
from punwright.models.store import local_source
from punwright.settings import Settings
from punwright.text import Edit
from punwright_training import datasets
from punwright_training.examples import FunninessExample, PairExample, PunExample
from punwright_training.metrics import calibration_error, pun_scores, rmse, same_lemma
from punwright_training.options import Columns
from punwright_training.seen import read_seen, text_hash

Scores = dict[str, Any]


@dataclass(frozen=True)
class Test:
    examples: Sequence[Any]

    @property
    def services(self) -> list[str]:
        if not isinstance(self.examples[0], PunExample):
            return ["funniness"]
        return ["classify", *["phonetic"] * _has_explanations(self.examples)]

    def run(self, client: Client, model: str | None, settings: Settings, *, plain: bool) -> Scores:
        examples = self.examples
        if isinstance(examples[0], PunExample):
            name, scores = _puns(examples, client, model)
        elif isinstance(examples[0], PairExample):
            name, scores = _pairs(examples, client, model)
        else:
            name, scores = _grades(examples, client, model, plain)
        sources = (local_source(entry) for entry in catalog(settings) if entry.name == name)
        seen = next((read_seen(source) for source in sources if source), None)
        overlap = (
            "unknown" if seen is None else sum(text_hash(e.texts[0]) in seen for e in examples)
        )
        return {"model": name, "rows": len(examples), "trained on": overlap} | scores


def read_test(
    path: Path, columns: Columns, task: str | None, model: str | None, settings: Settings
) -> Test:
    roles = (entry.role for entry in catalog(settings) if entry.name == model)
    kind = datasets.kind_of(path, columns)
    if (task or next(roles, kind)) == "pun":
        return Test(datasets.read_pun_examples(path, columns))
    read = datasets.read_pair_examples if kind == "pairs" else datasets.read_funniness_examples
    return Test(read(path, columns))


def _puns(examples: Sequence[PunExample], client: Client, model: str | None) -> tuple[str, Scores]:
    results = client.classify([example.text for example in examples], model=model)
    verdicts = _usable(results)
    flagged, gold = [v.is_pun for v in verdicts], [example.is_pun for example in examples]
    scores = pun_scores(examples, flagged, [(v.candidate.start, v.candidate.end) for v in verdicts])
    if any(gold):
        scores["calibration error"] = calibration_error(gold, [v.probability for v in verdicts])
    scores = (scores if any(gold) else {}) | {"flagged": fmean(flagged)}
    if _has_explanations(examples):
        puns = [example for example in examples if example.heterographic is not None]
        explained = _usable(client.classify([pun.text for pun in puns], model=model, explain=True))
        pairs = [(pun, result.candidate) for pun, result in zip(puns, explained, strict=True)]
        hits = {
            "kind": [p.heterographic == (c.kind == "heterographic") for p, c in pairs],
            "target": [
                same_lemma(p.target, c.target) for p, c in pairs if p.heterographic and p.target
            ],
            "sense pair": [
                _same_senses(p, c) for p, c in pairs if p.senses and not p.heterographic
            ],
        }
        scores |= {name: fmean(each) for name, each in hits.items() if each}
    return results.models[0], scores


def _has_explanations(examples: Sequence[PunExample]) -> bool:
    return any(example.heterographic is not None for example in examples)


def _same_senses(pun: PunExample, candidate: Any) -> bool:
    """As SemEval scores it: one key from each of the two gold groups, in either order."""
    keys = [sense.key for sense in candidate.senses]
    return len(keys) == len(pun.senses) and any(
        all(key in group for key, group in zip(order, pun.senses, strict=True))
        for order in (keys, keys[::-1])
    )


def _grades(
    examples: Sequence[FunninessExample], client: Client, model: str | None, plain: bool
) -> tuple[str, Scores]:
    results = client.funniness([_request(example.item) for example in examples], model=model)
    gold, found = [example.grade for example in examples], [r.score for r in _usable(results)]
    scores = {"rmse": rmse(gold, found)}
    # It is undefined where either side is constant.
    with suppress(StatisticsError):
        scores["correlation"] = correlation(gold, found)
    if plain and (edits := [e.item for e in examples if isinstance(e.item, Edit)]):
        texts = list(dict.fromkeys(text for edit in edits for text in (edit.text, edit.unedited)))
        graded = zip(texts, _usable(client.funniness(texts, model=model)), strict=True)
        score = {text: result.score for text, result in graded}
        scores["plain: edit above original"] = fmean(
            score[e.text] > score[e.unedited] for e in edits
        )
        scores["plain: mean of originals"] = fmean(score[edit.unedited] for edit in edits)
    return results.models[0], scores


def _pairs(
    examples: Sequence[PairExample], client: Client, model: str | None
) -> tuple[str, Scores]:
    """Ties are left out, as in the shared task."""
    if not (decided := [example for example in examples if example.funnier]):
        raise InvalidInput("every pair is a tie")
    items = [{"candidates": [_request(e.first), _request(e.second)]} for e in decided]
    results = client.rank(items, model=model)
    right = [r.funniest == e.funnier for r, e in zip(_usable(results), decided, strict=True)]
    return results.models[0], {"ties": len(examples) - len(decided), "pair accuracy": fmean(right)}


def _request(item: str | Edit) -> Any:
    if isinstance(item, str):
        return item
    original = f"{item.text[: item.start]}<{item.replaced}/>{item.text[item.end :]}"
    return {"original": original, "edit": item.text[item.start : item.end]}


def _usable(results: Results[Any]) -> list[Any]:
    """Leaving a text out would flatter the model."""
    for number, result in enumerate(results, 1):
        if "error_message" in result:
            raise InvalidInput(f"text {number:,} cannot be scored: {result['error_message']}")
    return results
