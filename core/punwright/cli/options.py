"""Options that several commands share."""

from typing import Annotated

import typer

from punwright.errors import InvalidInput
from punwright.topology import SERVICES

Only = Annotated[
    str | None,
    typer.Option(metavar="NAME,NAME", help=f"Just these services, of {', '.join(SERVICES)}."),
]


def chosen_services(only: str | None) -> list[str]:
    if only is None:
        return list(SERVICES)
    return list(dict.fromkeys(known_service(name.strip()) for name in only.split(",")))


def known_service(name: str) -> str:
    if name not in SERVICES:
        raise InvalidInput(f"there is no service {name!r}; choose from {', '.join(SERVICES)}")
    return name
