"""The folder that a model is trained into, and the card that is written there."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from punwright.errors import InvalidInput
from punwright_training.corpus import Corpus
from punwright_training.options import TrainOptions

_SCRATCH = "unfinished"


def require_empty(out: Path) -> None:
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InvalidInput(f"--out: {out} is not empty; choose another or remove it")


def claim_folder(out: Path, fingerprint: str) -> Path:
    """A place for the run's working files, with those of an earlier try at the very same run."""
    mark = out / _SCRATCH / "fingerprint"
    if not mark.exists():
        require_empty(out)
        mark.parent.mkdir(parents=True)
        mark.write_text(fingerprint)
    if mark.read_text() != fingerprint:
        raise InvalidInput(
            f"--out: {out} holds an unfinished run with other data or options; repeat that "
            "command to resume it, or choose another folder"
        )
    return mark.parent


def write_card(
    task: str,
    description: str,
    options: TrainOptions,
    corpus: Corpus[Any],
    epoch: int,
    scores: Mapping[str, float],
) -> None:
    files = ", ".join(f"`{path.name}`" for path in options.files + options.extra)
    _write(
        options.out,
        f"# Punwright {task} model\n\n{description}",
        options.command,
        f"{len(corpus.examples) + len(corpus.extra):,} rows of {files}, after leaving out every\n"
        "text that is the same, or nearly, as one in a dev file or an excluded file.\n"
        f"`trained-on.bin` has their hashes.\n\nTerms: {options.data_terms}",
        f"## Scores on the dev files\n\nThese are of epoch {epoch}, before conversion for serving. "
        "The dev files guided\nthe run, so their scores flatter the model.",
        scores,
    )


def write_average_card(
    task: str, out: Path, members: Sequence[Path], command: str, scores: Mapping[str, float]
) -> None:
    cards = [
        (member / "README.md").read_text("utf-8").partition("## Scores")[0] for member in members
    ]
    bodies = [card.partition("\n")[2].replace("\n## ", "\n#### ").strip() for card in cards]
    _write(
        out,
        f"# Punwright {task} model\n\nThe mean of {len(members)} models' weights.",
        command,
        "\n\n".join(f"### {m.name}\n\n{body}" for m, body in zip(members, bodies, strict=True)),
        "## Scores on the dev files\n\nBefore conversion for serving. The dev files guided the "
        "runs, so their scores flatter the model.",
        scores,
    )


def write_sounds_card(
    out: Path, command: str, pairs: int, terms: str, scores: Mapping[str, float]
) -> None:
    _write(
        out,
        "# Punwright sounds model\n\nThe costs of mishearing a phoneme, and a guesser of "
        "pronunciations.",
        command,
        f"The costs come from {pairs:,} pairs of a pun and its target, from texts that are in no "
        f"excluded file.\nThe guesser comes from CMUdict (Carnegie Mellon University, "
        f"BSD-2-Clause).\n\nTerms: {terms}",
        "## Scores of the guesser\n\nOn the 2% of CMUdict's words that it was not trained on.",
        scores,
    )


def write_explainer_card(
    out: Path, command: str, puns: int, terms: str, scores: Mapping[str, float]
) -> None:
    _write(
        out,
        "# Punwright explainer\n\nSmall rankers of a pun's targets, senses and pairs of senses.",
        command,
        f"{puns:,} puns that resemble no text of an excluded file.\n\nTerms: {terms}",
        "## Share of right choices\n\nWith the gold pun word, on a fifth of the puns, by rankers "
        "fitted to the rest.\nThe shipped rankers were then fitted to all of them.",
        scores,
    )


def _write(
    out: Path, opening: str, command: str, data: str, method: str, scores: Mapping[str, float]
) -> None:
    rows = "".join(f"| {name} | {value:.3f} |\n" for name, value in scores.items())
    sections = [opening, f"## Command\n\n```sh\n{command}\n```", f"## Data\n\n{data}", method]
    card = "\n\n".join([*sections, f"| Measure | Score |\n|---|---|\n{rows}"])
    (out / "README.md").write_text(card, "utf-8")
