"""The model card that is written beside trained weights."""

from punwright.models.manifest import Manifest
from punwright_training.options import TrainOptions


def write_card(
    manifest: Manifest, options: TrainOptions, rows: int, epoch: int, scores: dict[str, float]
) -> None:
    table = "\n".join(f"| {name} | {value:.3f} |" for name, value in scores.items())
    card = f"""\
# Punwright {manifest.task} model

LoRA weights of rank {options.rank}, and heads, over `{manifest.encoder}`.

## Command

```sh
{options.command}
```

## Data

{rows:,} rows of {", ".join(f"`{path.name}`" for path in options.files)}, after leaving out every
text that is also in the dev file or an excluded file, whatever its case or punctuation.

Terms: {options.data_terms}

## Scores on the dev file

`{options.dev.name}` chose epoch {epoch} of {options.epochs}, so these scores flatter the model.
They come from torch in full precision.

| Measure | Score |
|---|---|
{table}
"""
    (options.out / "README.md").write_text(card, "utf-8")
