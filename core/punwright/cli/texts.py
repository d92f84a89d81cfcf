"""Commands that judge texts or a file's rows."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from punwright.cli.options import (
    Fields,
    Flagged,
    Header,
    Inputs,
    Json,
    Labels,
    Model,
    Out,
    Sheet,
    TextColumn,
)
from punwright.errors import InvalidInput

Check = Annotated[
    bool, typer.Option("--check", help="Exit with 4 if there is a pun, or a row fails.")
]

_FOUND = 4
_EXPLAINING = ("classify", "phonetic")
_COLUMNS = {
    "text": "Text",
    "is_pun": "Pun",
    "probability": "Probability",
    "candidate_word": "Word",
    "candidate_target": "Plays on",
    "funniness": "Funniness",
    "score": "Funniness",
    "similarity": "Similarity",
    "keep": "Keep",
    "reasons": "Rejected by",
    "error_message": "Error",
}


def analyze(
    inputs: Inputs = None,
    json: Json = False,
    check: Check = False,
    out: Out = None,
    column: TextColumn = None,
    sheet: Sheet = None,
    flagged: Flagged = False,
    field: Fields = None,
) -> None:
    """Detect, locate, explain and score puns."""
    from punwright.cli.session import connected, file_or_texts, run_file

    given = file_or_texts(inputs, out, column, sheet, flagged, field)
    services = (*_EXPLAINING, "funniness")
    if isinstance(given, Path):
        options = {"column": column, "sheet": sheet}
        job = run_file(given, out, "analyze", options, services, flagged=flagged, field=field)
        return _check(check, job.failed or job.puns)
    with connected(services) as client:
        results = client.analyze(given)
    if len(results) == 1 and not json and "is_pun" in results[0]:
        typer.echo(_describe(results[0]))
    else:
        report(given, results, json)
    _check(check, any(result["is_pun"] for result in results))


def classify(
    inputs: Inputs = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="Add kind, target and senses.")
    ] = False,
    model: Model = None,
    threshold: Annotated[float | None, typer.Option(min=0, max=1)] = None,
    json: Json = False,
    check: Check = False,
    out: Out = None,
    column: TextColumn = None,
    sheet: Sheet = None,
    flagged: Flagged = False,
    field: Fields = None,
    labels: Labels = None,
    header: Header = True,
) -> None:
    """Say whether each text is a pun, and which word carries it."""
    from punwright.cli.session import connected, file_or_texts, run_file

    given = file_or_texts(inputs, out, column, sheet, flagged, field, labels)
    services = _EXPLAINING if explain else ("classify",)
    options: dict[str, Any] = {"explain": explain, "model": model, "threshold": threshold}
    if isinstance(given, Path):
        query = {"flagged": flagged, "field": field, "labels": labels, "header": header}
        options |= {"column": column, "sheet": sheet}
        job = run_file(given, out, "classify", options, services, **query)
        return _check(check, job.failed or job.puns)
    with connected(services) as client:
        results = client.classify(given, **options)
    report(given, results, json)
    _check(check, any(result["is_pun"] for result in results))


def funniness(
    inputs: Inputs = None,
    edit: Annotated[str | None, typer.Option(help="For the <word/> that each text marks.")] = None,
    model: Model = None,
    json: Json = False,
    out: Out = None,
    column: TextColumn = None,
    sheet: Sheet = None,
    field: Fields = None,
) -> None:
    """Score each text or edited headline from 0 to 3."""
    from punwright.cli.session import connected, file_or_texts, run_file

    given = file_or_texts(inputs, out, column, sheet, field)
    if isinstance(given, Path):
        if edit:
            raise InvalidInput("--edit is for texts; a file has an `edit` column")
        options = {"model": model, "column": column, "sheet": sheet}
        run_file(given, out, "funniness", options, ["funniness"], field=field)
        return
    items: list[Any] = [{"original": text, "edit": edit} if edit else text for text in given]
    with connected(["funniness"]) as client:
        report(given, client.funniness(items, model=model), json)


def rank(
    inputs: Annotated[
        list[str] | None,
        typer.Argument(help="A Humicroedit file; a headline with a <word/> and edits; or texts."),
    ] = None,
    model: Model = None,
    json: Json = False,
    out: Out = None,
    sheet: Sheet = None,
    field: Fields = None,
) -> None:
    """Say which of several edits of a headline is the funniest."""
    from punwright.cli.output import print_json
    from punwright.cli.session import connected, file_or_texts, run_file

    given = file_or_texts(inputs, out, sheet, field)
    if isinstance(given, Path):
        run_file(given, out, "rank", {"model": model, "sheet": sheet}, ["funniness"], field=field)
        return
    item: dict[str, Any] = {"candidates": [{"text": text} for text in given]}
    if given and "/>" in given[0]:
        original, *given = given
        item = {"original": original, "edits": given}
    with connected(["funniness"]) as client:
        (result,) = client.rank([item], model=model)
    if "error_message" in result:
        raise InvalidInput(result["error_message"])
    if json:
        return print_json([result])
    scores, names = zip(
        *sorted(zip(result["scores"], given, strict=True), reverse=True), strict=True
    )
    report(names, [{"score": score} for score in scores], as_json=False)


def report(texts: Sequence[str], results: Sequence[Any], as_json: bool) -> None:
    """Every result is shown, and then an unusable text makes the command fail."""
    from punwright.cli.output import print_json, print_table

    pairs = list(zip(texts, results, strict=True))
    if as_json:
        print_json(
            {"text": text, **result.model_dump(exclude_unset=True)} for text, result in pairs
        )
    else:
        # Every text has a candidate, but it means something only in a pun.
        unsaid = {"candidate_word": None, "candidate_target": None}
        print_table(
            [{"text": t, **r, **({} if r.get("is_pun") else unsaid)} for t, r in pairs], _COLUMNS
        )
    if errors := [result["error_message"] for result in results if "error_message" in result]:
        raise InvalidInput(
            errors[0] if len(results) == 1 else f"{len(errors):,} texts were unusable"
        )


def _check(wanted: bool, found: object) -> None:
    if wanted and found:
        raise typer.Exit(_FOUND)


def _describe(result: Any) -> str:
    candidate = result.candidate
    lines = {"Pun": f"{'yes' if result.is_pun else 'no'} (probability {result.probability:.2f})"}
    if result.is_pun:
        plays_on = f', on "{candidate.target}"' if candidate.kind == "heterographic" else ""
        lines["Word"] = f"{candidate.word} ({candidate.kind}{plays_on})"
        lines |= {f"Sense {n}": sense.gloss for n, sense in enumerate(candidate.senses or [], 1)}
        lines["Sounds like"] = ", ".join(each.word for each in result.sounds_like)
    lines["Funniness"] = f"{result.funniness:.2f} of 3"
    return "\n".join(f"{label:<13}{value}" for label, value in lines.items() if value)
