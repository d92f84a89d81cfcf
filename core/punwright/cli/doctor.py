"""`punwright doctor`."""

import typer


def doctor() -> None:
    """Check the installation, Redis, the workers and the gateway, and say what to fix."""
    from punwright.launcher.checkup import check_up
    from punwright.settings import load_settings

    levels = set()
    for level, topic, finding in check_up(load_settings()):
        levels.add(level)
        colour = {"ok": "green", "note": "yellow", "fault": "red"}[level]
        typer.echo(f"{typer.style(f'{level:<6}', colour)}{topic:<11}{finding}")
    raise typer.Exit(1 if "fault" in levels else 0)
