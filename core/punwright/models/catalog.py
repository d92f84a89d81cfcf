"""Every model and data file by name: the built-in ones, then those that settings add."""

import tomllib
from collections import Counter
from importlib.resources import files

from punwright.errors import SetupError
from punwright.models.entry import Entry, Role
from punwright.settings import Settings


def built_in() -> list[Entry]:
    document = tomllib.loads(files(__package__).joinpath("catalog.toml").read_text("utf-8"))
    return [Entry(**entry) for entry in document["entry"]]


def catalog(settings: Settings) -> list[Entry]:
    entries = built_in() + settings.models
    for name, count in Counter(entry.name for entry in entries).items():
        if count > 1:
            raise SetupError(f"PUNWRIGHT_MODELS: the name {name!r} is taken")
    if any(entry.pickled for entry in settings.models):
        raise SetupError("PUNWRIGHT_MODELS: your own models must have safetensors weights")
    return entries


def named(settings: Settings, role: Role, name: str) -> Entry:
    entries = {entry.name: entry for entry in catalog(settings) if role in entry.roles}
    if name not in entries:
        raise SetupError(
            f"no {role} model is called {name!r}; the catalog has {', '.join(entries)}"
        )
    return entries[name]


def default_choices(settings: Settings, role: Role) -> list[Entry]:
    """The entries that may serve as a role's default, best first."""
    chosen = settings.default_models.get(role)
    if chosen is None:
        return [entry for entry in built_in() if role in entry.roles and not entry.by_name_only]
    try:
        return [named(settings, role, chosen)]
    except SetupError as error:
        raise SetupError(f"PUNWRIGHT_DEFAULT_MODELS: {error}") from None
