"""How each role's files become something that a worker can open at once."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from punwright.models.entry import Role


@dataclass(frozen=True)
class Recipe:
    # A name, not a function: an image holds only its own service's libraries.
    converter: str
    # Raise it when the converter's output changes, and caches are rebuilt.
    version: int = 1
    # Roles whose default models the converter is given too, each as a folder by the role's name.
    needs: tuple[Role, ...] = ()

    def load(self) -> Callable[..., None]:
        converter: Callable[..., None] = resolve_name(self.converter)
        return converter


def copy_files(source: Path, out: Path) -> None:
    shutil.copytree(source, out, dirs_exist_ok=True)


_TRANSLATORS: tuple[Role, ...] = ("paraphrase", "en_de", "de_en", "en_fr", "fr_en")

RECIPES: dict[Role, Recipe] = {
    "pun": Recipe("punwright_classify.network:convert", 2),
    "funniness": Recipe("punwright_funniness.network:convert", 2),
    "explainer": Recipe("punwright.models.recipes:copy_files"),
    "iben": Recipe("punwright.models.recipes:copy_files"),
    "layers": Recipe("punwright_funniness.iben.layers:convert", 2),
    "similarity": Recipe("punwright.runtime.sentence_network:convert", 2),
    "extension": Recipe("punwright.runtime.export_generator:convert", 2),
    "masked_lm": Recipe("punwright.runtime.masked_network:convert", 2),
    **dict.fromkeys(_TRANSLATORS, Recipe("punwright.runtime.export_translator:convert", 2)),
    "wordnet": Recipe("punwright.models.recipes:copy_files"),
    "tagger": Recipe("punwright.models.recipes:copy_files"),
    "vectors": Recipe("punwright.lexicon.vectors:convert"),
    "sounds": Recipe("punwright_phonetic.index:build", 2, needs=("wordnet", "vectors")),
}
