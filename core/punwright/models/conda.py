"""Data files out of conda-forge packages."""

import asyncio
import hashlib
from pathlib import Path
from types import SimpleNamespace
from typing import BinaryIO

from conda_package_streaming.package_streaming import stream_conda_component
from rattler import Channel, Client
from rattler.package_streaming import download_to_writer

from punwright.console import progress_bar
from punwright.errors import SetupError
from punwright.models.entry import CondaFile


def fetch_folder(package: CondaFile, size_mb: int | None, scratch: Path) -> Path:
    """Download a package into `scratch`, and unpack only the wanted folder."""
    name = Path(package.file).name
    archive, out = scratch / name, scratch / "unpacked"
    with archive.open("wb") as file:
        sha256 = _download(package.file, size_mb, file)
    if sha256 != package.sha256:
        raise SetupError(f"{name} arrived damaged (its SHA-256 differs); try again")

    with (
        progress_bar(in_bytes=True) as bar,
        bar.open(archive, "rb", description="  unpacking") as stream,
    ):
        places = {package.folder: out} | {each: out / Path(each).name for each in package.also}
        for tar, member in stream_conda_component(name, stream):
            for folder, place in places.items():
                if member.isfile() and member.name.startswith(f"{folder}/"):
                    # Naming the file ourselves keeps the archive's links and modes out.
                    target = place / member.name.removeprefix(f"{folder}/")
                    target.parent.mkdir(parents=True, exist_ok=True)
                    tar.makefile(member, str(target))
    return out


def _download(file: str, size_mb: int | None, out: BinaryIO) -> str:
    digest = hashlib.sha256()
    with progress_bar(in_bytes=True) as bar:
        task = bar.add_task("  downloading", total=size_mb and size_mb * 10**6)

        def write(chunk: bytes) -> None:
            out.write(chunk)
            digest.update(chunk)
            bar.advance(task, len(chunk))

        url = f"{Channel('conda-forge').base_url.rstrip('/')}/{file}"
        try:
            asyncio.run(download_to_writer(Client(), url, SimpleNamespace(write=write)))
        except Exception as error:
            raise SetupError(f"could not download {file} from conda-forge: {error}") from error
        bar.update(task, total=out.tell())
    return digest.hexdigest()
