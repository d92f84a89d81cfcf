"""Settings, read from PUNWRIGHT_* variables and from `.env`."""

import os
from ipaddress import ip_address
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, SecretStr, ValidationError, field_validator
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
    # The gateway takes several, with commas between them. A client sends the first.
    api_key: SecretStr | None = None
    flower_password: SecretStr | None = None
    flower_url: str | None = None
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
    # Items of direct calls that may wait for one queue. Past it, new calls get 429.
    queue_limit: int = Field(10_000, ge=1)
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
        return f"redis://:{self.local_password('redis')}@{LOOPBACK}:{self.redis_port}/0"

    @property
    def base_url(self) -> str:
        """Where a client on this machine finds the gateway."""
        return self.gateway_url or local_url(self.gateway_host, self.gateway_port)

    @property
    def cores(self) -> int:
        """How many threads a model may keep busy."""
        allowed = getattr(os, "sched_getaffinity", None)
        return self.threads or (len(allowed(0)) if allowed else os.cpu_count() or 1)

    @property
    def api_keys(self) -> list[str]:
        keys = self.api_key.get_secret_value().split(",") if self.api_key else []
        return [key.strip() for key in keys if key.strip()]

    @property
    def flower_login(self) -> str:
        given = self.flower_password and self.flower_password.get_secret_value()
        return f"punwright:{given or self.local_password('flower')}"

    def local_password(self, part: str) -> str:
        """Made on first use. Loopback alone would let any local user in."""
        from secrets import token_urlsafe

        from filelock import FileLock

        self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.data_dir / f"{part}-password"
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                path.touch(mode=0o600)
                path.write_text(token_urlsafe(24))
            return path.read_text().strip()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def require_key_beyond_loopback(settings: Settings) -> None:
    if not (is_loopback(settings.gateway_host) or settings.api_keys):
        raise SetupError(
            f"the gateway listens on {settings.gateway_host} only with an API key: set "
            "PUNWRIGHT_API_KEY to a long random text, or leave PUNWRIGHT_GATEWAY_HOST unset"
        )


def local_url(host: str, port: int) -> str:
    reachable = LOOPBACK if host in ("0.0.0.0", "::") else host
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def load_settings() -> Settings:
    try:
        # Compose and Kubernetes hand secrets over as files, each named like its variable.
        return Settings(_secrets_dir=os.environ.get("PUNWRIGHT_SECRETS_DIR") or None)
    except ValidationError as error:
        problems = (f"PUNWRIGHT_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors())
        raise SetupError("; ".join(problems)) from None
    except SettingsError as error:
        raise SetupError(f"{error}: this PUNWRIGHT_* setting must be JSON") from None
