"""The `punwright` command. Commands import what they need when run, so `--help` is quick."""

import sys
from collections.abc import Callable

import typer

from punwright.cli import augment, doctor, jobs, models, serve, sounds, study, texts, train
from punwright.errors import PunwrightError

_BAD_INPUT, _UNAVAILABLE = 2, 3
_EXIT_CODES = dict.fromkeys((400, 404, 409, 413, 422), _BAD_INPUT) | {
    429: _UNAVAILABLE,
    503: _UNAVAILABLE,
}
_PANELS: dict[str, tuple[Callable[..., None], ...]] = {
    "Texts and files": (
        *(texts.analyze, texts.classify, texts.funniness, texts.rank),
        *(augment.augment, augment.filter),
    ),
    "Making puns": (
        *(sounds.suggest, sounds.pairs, sounds.domains),
        *(sounds.sounds_like, sounds.related, sounds.similarity, sounds.search),
    ),
    "The stack": (serve.up, doctor.doctor, serve.worker, serve.gateway, serve.flower, serve.health),
    "Research": (
        *(train.train, train.average, train.train_screen),
        *(train.train_explainer, train.train_sounds),
        *(study.evaluate, study.experiment, study.ablation),
    ),
}

app = typer.Typer(
    help="Detect, locate, explain, score, find and augment English wordplay.",
    epilog="Exit codes: 0 done, 1 failed, 2 bad input, 3 a service is unavailable, "
    "4 --check found a pun or a row that failed.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(jobs.app, name="jobs", rich_help_panel="Texts and files")
app.add_typer(models.app, name="models", rich_help_panel="The stack")


def main() -> None:
    try:
        app(prog_name="punwright")
    except PunwrightError as error:
        from punwright.console import say

        say(f"Error: {error}")
        sys.exit(_EXIT_CODES.get(error.status, 1))
