"""The cache of converted models. Workers only read it; `pull` fills it before they start."""

import hashlib
import multiprocessing
import shutil
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from filelock import FileLock

from punwright.console import say
from punwright.errors import PunwrightError, SetupError, SourceRefused
from punwright.models.catalog import default_choices
from punwright.models.entry import Entry, Role
from punwright.models.hub import checkpoint_folder
from punwright.models.recipes import RECIPES
from punwright.settings import Settings

_DIGEST_FILE = "digest"


@dataclass(frozen=True)
class Model:
    """A catalog entry that is ready to run."""

    name: str
    folder: Path
    digest: str


class ModelStore:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._root = settings.cache_dir / "models"

    def served(self, role: Role) -> list[Model]:
        """A role's default model, then those that settings add. Never uses the network."""
        default = next(filter(None, map(self.find, default_choices(self.settings, role))), None)
        added = [self.find(entry) for entry in self._added(role)]
        if default is None or None in added:
            raise SetupError(f"a {role} model is missing: run `punwright models pull`")
        return [default, *(model for model in added if model and model != default)]

    def default(self, role: Role) -> Model:
        return self.served(role)[0]

    def pull(self, role: Role, *, retry_refused: bool = False) -> None:
        """Fetch and convert whatever `served` would miss."""
        for needed in RECIPES[role].needs:
            self.pull(needed)
        self._pull_first_available(default_choices(self.settings, role), retry_refused)
        for entry in self._added(role):
            self._pull_entry(entry)

    def fetch(self, entry: Entry) -> Model:
        self._pull_entry(entry)
        model = self.find(entry)
        assert model is not None
        return model

    def find(self, entry: Entry) -> Model | None:
        needs = [default_choices(self.settings, role) for role in RECIPES[entry.role].needs]
        if not all(any(map(self.find, choices)) for choices in needs):
            return None
        folder = self._folder(entry)
        if not folder.is_dir():
            return None
        return Model(entry.name, folder, (folder / _DIGEST_FILE).read_text())

    def _added(self, role: Role) -> list[Entry]:
        return [entry for entry in self.settings.models if role in entry.roles]

    def _pull_first_available(self, choices: list[Entry], retry_refused: bool) -> None:
        for entry, stand_in in pairwise(choices):
            # The mark keeps later starts quiet, and off the network.
            mark = Path(f"{self._folder(entry)}.refused")
            if retry_refused or not mark.exists():
                try:
                    return self._pull_entry(entry)
                except SourceRefused as refusal:
                    mark.touch()
                    say(f"Using {stand_in.name} for {entry.role}, because {refusal}.")
        self._pull_entry(choices[-1])

    def _pull_entry(self, entry: Entry) -> None:
        folder = self._folder(entry)
        if folder.is_dir():
            return
        self._root.mkdir(parents=True, exist_ok=True)
        # Workers that share a cache start together; one converts and the others wait.
        with FileLock(f"{folder}.lock"):
            if folder.is_dir():
                return
            say(f"Preparing {entry.name} ({entry.role}; done once)")
            # A process of its own gives back the gigabytes that converting takes.
            context = multiprocessing.get_context("spawn")
            with ProcessPoolExecutor(1, mp_context=context) as pool:
                try:
                    pool.submit(_build, entry, folder, self._needed_by(entry)).result()
                except BrokenProcessPool:
                    raise SetupError(
                        f"converting {entry.name} was killed, most likely for lack of memory"
                    ) from None

    def _folder(self, entry: Entry) -> Path:
        version = RECIPES[entry.role].version
        identity = _with_needs(_identity(entry), self._needed_by(entry))
        return self._root / f"{entry.name}-{entry.role}{version}-{identity}"

    def _needed_by(self, entry: Entry) -> list[Model]:
        return [self.default(role) for role in RECIPES[entry.role].needs]


def local_source(entry: Entry) -> Path | None:
    if entry.package and (spec := find_spec(entry.package)) and spec.origin:
        return Path(spec.origin).parent / "weights"
    return entry.path and entry.path.expanduser().resolve()


def _identity(entry: Entry) -> str:
    """Changes whenever the entry would give other files."""
    source = local_source(entry)
    if source is None:
        return _short_hash(f"{entry.hub}@{entry.revision}" if entry.hub else str(entry.conda))
    if not source.exists():
        raise SetupError(f"model {entry.name!r}: {source} does not exist")
    hashes = []
    for path in sorted(source.rglob("*")) if source.is_dir() else [source]:
        if path.is_file() and path.suffix != ".md":
            hashes.append(_file_hash(path, path.stat().st_mtime_ns))
    return _short_hash("".join(hashes))


@cache
def _file_hash(path: Path, modified: int) -> str:
    """A user's vector file may be gigabytes, so a process reads each version of it once."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _with_needs(digest: str, needed: list[Model]) -> str:
    return _short_hash(digest + "".join(model.digest for model in needed)) if needed else digest


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _build(entry: Entry, folder: Path, needed: list[Model]) -> None:
    """Convert beside the final folder and rename, so that a folder that exists is whole."""
    scratch = Path(f"{folder}.partial")
    shutil.rmtree(scratch, ignore_errors=True)
    out = scratch / "out"
    out.mkdir(parents=True)
    try:
        source = _fetch(entry, scratch)
        recipe = RECIPES[entry.role]
        options: dict[str, object] = {
            r: m.folder for r, m in zip(recipe.needs, needed, strict=True)
        }
        if entry.pickled:
            options["pickled"] = True
        recipe.load()(source, out, **options)
        # A snapshot is named after its commit, which an entry without a revision leaves open.
        digest = _short_hash(f"{entry.hub}@{source.name}") if entry.hub else _identity(entry)
        (out / _DIGEST_FILE).write_text(_with_needs(digest, needed))
        out.rename(folder)
    except PunwrightError:
        raise
    except Exception as error:
        raise SetupError(f"{entry.name} cannot serve as the {entry.role} model: {error}") from error
    finally:
        shutil.rmtree(scratch)


def _fetch(entry: Entry, scratch: Path) -> Path:
    if entry.hub:
        return checkpoint_folder(entry.hub, entry.revision, pickled=entry.pickled)
    if entry.conda:
        from punwright.models.conda import fetch_folder

        return fetch_folder(entry.conda, entry.download_mb, scratch)
    if source := local_source(entry):
        return source
    raise SetupError(f"the package {entry.package} is not installed")
