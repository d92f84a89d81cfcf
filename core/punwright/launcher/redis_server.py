"""Finding or fetching a Redis server, and the configuration that it runs with."""

import asyncio
import json
import re
import shutil
import subprocess
from pathlib import Path

from filelock import FileLock

from punwright.console import say
from punwright.errors import SetupError
from punwright.settings import LOOPBACK, Settings

_OLDEST = (6, 2)
_CONDA_SPEC = "redis-server >=7,<9"


def redis_executable(settings: Settings) -> Path:
    """A recent enough server on PATH, else conda-forge's build, fetched into the cache once."""
    if (found := shutil.which("redis-server")) and _version(found) >= _OLDEST:
        return Path(found)
    prefix = settings.cache_dir / "redis"
    settings.cache_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{prefix}.lock"):
        if not (prefix / "complete").exists():
            say("Fetching Redis from conda-forge (done once)")
            try:
                asyncio.run(_install(prefix))
            except Exception as error:
                raise SetupError(
                    f"could not fetch Redis from conda-forge ({error}). Install redis-server, "
                    "or set PUNWRIGHT_REDIS_URL"
                ) from error
            (prefix / "complete").touch()
    return prefix / "bin" / "redis-server"


def write_config(settings: Settings) -> Path:
    """A file, because a password on the command line shows in every process list."""
    password = settings.local_password("redis")
    folder = settings.data_dir / "redis"
    folder.mkdir(mode=0o700, exist_ok=True)
    lines = [
        f"bind {LOOPBACK}",
        f"port {settings.redis_port}",
        f"requirepass {password}",
        f"dir {json.dumps(str(folder), ensure_ascii=False)}",
        "appendonly yes",
        'save ""',
        "maxmemory-policy noeviction",
    ]
    path = folder / "redis.conf"
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


def _version(executable: str) -> tuple[int, ...]:
    output = subprocess.run([executable, "--version"], capture_output=True, text=True).stdout
    match = re.search(r"v=(\d+)\.(\d+)", output)
    return tuple(map(int, match.groups())) if match else ()


async def _install(prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    packages = prefix.with_name("conda")
    records = await solve(
        ["conda-forge"],
        [_CONDA_SPEC],
        gateway=Gateway(cache_dir=packages / "index"),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, prefix, cache_dir=packages / "packages")
