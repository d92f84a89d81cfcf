"""Telling the user which extra to install, before an import fails far from the cause."""

from collections.abc import Iterator

from punwright.errors import SetupError


def require_extra(*extras: str) -> None:
    missing = sorted({name for extra in extras for name in _packages(extra) if _is_missing(name)})
    if missing:
        raise SetupError(
            f"this needs {', '.join(missing[:4])}{' and more' if missing[4:] else ''}. Install "
            f"them with: pip install 'punwright[{','.join(extras)}]'"
        )


def _packages(extra: str) -> Iterator[str]:
    from importlib.metadata import requires

    from packaging.requirements import Requirement

    for requirement in map(Requirement, requires("punwright") or []):
        if requirement.marker and requirement.marker.evaluate({"extra": extra}):
            if requirement.name != "punwright":
                yield requirement.name
            else:
                for part in requirement.extras:
                    yield from _packages(part)


def _is_missing(name: str) -> bool:
    from importlib.metadata import PackageNotFoundError, distribution

    try:
        distribution(name)
    except PackageNotFoundError:
        return True
    return False
