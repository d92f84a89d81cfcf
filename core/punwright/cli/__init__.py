"""The `punwright` command. Commands import what they need when run, so `--help` is quick."""

import sys

import typer

from punwright.cli import analyze, augment, models, serve, train
from punwright.console import say
from punwright.errors import PunwrightError

app = typer.Typer(
    help="Detect, locate, explain, score, find and augment English wordplay.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (serve.up, analyze.analyze, augment.augment, train.train, train.train_sounds):
    app.command()(command)
for part in (serve.worker, serve.gateway, serve.flower, serve.health):
    app.command(rich_help_panel="One part of the stack")(part)
app.add_typer(models.app, name="models")


def main() -> None:
    try:
        app(prog_name="punwright")
    except PunwrightError as error:
        say(f"Error: {error}")
        sys.exit(1)
