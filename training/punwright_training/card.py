"""The folder that a model is trained into, and the card that is written there."""

from collections.abc import Mapping
from pathlib import Path

from punwright.errors import InvalidInput
from punwright.models.manifest import Manifest
from punwright_training.options import TrainOptions


def require_empty(out: Path) -> None:
    if out.exists() and (out.is_file() or any(out.iterdir())):
        raise InvalidInput(f"--out: {out} is not empty; choose another or remove it")


def write_card(
    manifest: Manifest, options: TrainOptions, rows: int, epoch: int, scores: Mapping[str, float]
) -> None:
    files = ", ".join(f"`{path.name}`" for path in options.files)
    _write(
        options.out,
        f"# Punwright {manifest.task} model\n\n"
        f"LoRA weights of rank {options.rank}, and heads, over `{manifest.encoder}`.",
        options.command,
        f"{rows:,} rows of {files}, after leaving out every\ntext that is also in the dev file or "
        f"an excluded file, whatever its case or punctuation.\n\nTerms: {options.data_terms}",
        f"## Scores on the dev file\n\n`{options.dev.name}` chose epoch {epoch} of "
        f"{options.epochs}, so these scores flatter the model.\n"
        "They come from torch in full precision.",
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


def _write(
    out: Path, opening: str, command: str, data: str, method: str, scores: Mapping[str, float]
) -> None:
    rows = "".join(f"| {name} | {value:.3f} |\n" for name, value in scores.items())
    sections = [opening, f"## Command\n\n```sh\n{command}\n```", f"## Data\n\n{data}", method]
    card = "\n\n".join([*sections, f"| Measure | Score |\n|---|---|\n{rows}"])
    (out / "README.md").write_text(card, "utf-8")
