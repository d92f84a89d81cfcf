"""Importing a library without the large optional ones that it would take along."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def hidden(*modules: str) -> Iterator[None]:
    """Inside, these seem not to be installed, unless they have been imported already."""
    absent = [name for name in modules if name not in sys.modules]
    sys.modules.update(dict.fromkeys(absent))  # type: ignore[arg-type]  # None blocks an import
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]
