"""Settings, read from PUNWRIGHT_* variables and from `.env`."""

from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from punwright.errors import SetupError
from punwright.models.entry import Entry, Role

Device = Literal["auto", "cpu", "cuda"]
LOOPBACK = "127.0.0.1"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PUNWRIGHT_", env_file=".env", extra="ignore", env_ignore_empty=True
    )

    redis_url: str | None = Field(None, pattern=r"^rediss?://")
    redis_port: int = Field(6390, ge=1, le=65535)
    gateway_host: str = LOOPBACK
    gateway_port: int = Field(8000, ge=1, le=65535)
    gateway_url: str | None = None
    gateway_names: list[str] = []
    flower_host: str = LOOPBACK
    flower_port: int = Field(5555, ge=1, le=65535)

    cache_dir: Path = platformdirs.user_cache_path("punwright")
    data_dir: Path = platformdirs.user_data_path("punwright")

    device: Device = "auto"
    threads: int = Field(0, ge=0)
    models: list[Entry] = []
    default_models: dict[Role, str] = {}
    pronunciations: Path | None = None

    call_timeout: float = Field(300, gt=0)
    job_retention_days: float = Field(7, gt=0)

    @field_validator("cache_dir", "data_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @property
    def broker_url(self) -> str:
        """The configured Redis, else the one that `punwright up` runs."""
        if self.redis_url:
            return self.redis_url
        return f"redis://:{self.local_redis_password()}@{LOOPBACK}:{self.redis_port}/0"

    @property
    def base_url(self) -> str:
        """Where a client on this machine finds the gateway."""
        return self.gateway_url or local_url(self.gateway_host, self.gateway_port)

    def local_redis_password(self) -> str:
        """Made on first use. Loopback alone would let any local user read the jobs."""
        from secrets import token_urlsafe

        from filelock import FileLock

        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.data_dir / "redis-password"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                path.touch(mode=0o600)
                path.write_text(token_urlsafe(24))
            return path.read_text().strip()


def local_url(host: str, port: int) -> str:
    reachable = LOOPBACK if host in ("0.0.0.0", "::") else host
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        problems = (f"PUNWRIGHT_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise SetupError("; ".join(problems)) from None
    except SettingsError as error:
        raise SetupError(f"{error}: this PUNWRIGHT_* setting must be JSON") from None
