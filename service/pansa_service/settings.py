"""Everything that a host can set, read from `PANSA_*` variables."""

import os
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import parse_qsl, urlsplit

from pydantic import Field, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from pansa_service.errors import SetupError

_CERTIFICATE_RULES = ("required", "optional", "none", "CERT_REQUIRED", "CERT_OPTIONAL", "CERT_NONE")


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "pansa"


def _check_address(url: str) -> None:
    """A password with a bare @ or / would be taken in part for the host, and shown in errors."""
    try:
        parts = urlsplit(url)
        _ = parts.port
        is_clear = parts.netloc.count("@") <= 1 and "@" not in parts.path + parts.fragment
    except ValueError:
        is_clear = False
    if not is_clear:
        raise ValueError("its host or port is malformed; escape @ / ? # in a password")


def _check_redis_tls(url: str) -> None:
    """Kombu meets any other value with a KeyError."""
    options = dict(parse_qsl(urlsplit(url).query))
    if options.get("ssl_cert_reqs", "none") not in _CERTIFICATE_RULES:
        raise ValueError("ssl_cert_reqs must be required, optional or none")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PANSA_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Field(default_factory=_default_data_dir)
    database_url: str | None = Field(default=None, repr=False)
    redis_url: str | None = Field(default=None, repr=False)

    sandbox: Literal["auto", "landlock", "bubblewrap"] = "auto"
    python: str | None = None
    pypy: str | None = None
    javac: str | None = None
    gcc: str | None = None
    gxx: str | None = None
    cache_dir: Path | None = None
    python_packages: Path | None = None
    time_factor: float = Field(default=1.0, ge=0.1, le=20)
    workers: int | None = Field(default=None, ge=1, le=256)
    share_cores: bool = True

    signup: Literal["open", "invite", "closed"] = "open"
    invitation_code: str | None = Field(default=None, repr=False)
    private: bool = False
    results: Literal["public", "owner"] = "public"
    share_accepted: bool = False

    submissions_per_minute: int = Field(default=60, ge=1)
    runs_per_minute: int = Field(default=60, ge=1)
    diagnoses_per_hour: int = Field(default=120, ge=0)
    queue_limit: int = Field(default=10_000, ge=1)

    web_processes: int = Field(default=1, ge=1, le=64)
    metrics_token: str | None = Field(default=None, repr=False)
    trusted_proxy: str | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    @field_validator("data_dir", "cache_dir", "python_packages")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().resolve()

    @field_validator("database_url")
    @classmethod
    def _postgresql(cls, url: str | None) -> str | None:
        if url is None:
            return None
        scheme, _, rest = url.partition("://")
        if scheme not in ("postgres", "postgresql", "postgresql+psycopg"):
            raise ValueError("it must start with postgresql:// (leave it unset for SQLite)")
        _check_address(url)
        return f"postgresql+psycopg://{rest}"

    @field_validator("redis_url")
    @classmethod
    def _redis(cls, url: str | None) -> str | None:
        if url and url.partition("://")[0] not in ("redis", "rediss", "redis+socket"):
            raise ValueError("it must start with redis://, rediss:// or redis+socket://")
        _check_address(url or "")
        _check_redis_tls(url or "")
        return url

    @model_validator(mode="after")
    def _invitation_needs_code(self) -> Self:
        if self.signup == "invite" and not self.invitation_code:
            raise ValueError("PANSA_SIGNUP=invite needs PANSA_INVITATION_CODE")
        return self

    @property
    def executables(self) -> dict[str, str]:
        """The interpreters and compilers that the host chose, by language."""
        chosen = {
            "python3": self.python,
            "pypy3": self.pypy,
            "c": self.gcc,
            "cpp": self.gxx,
            "java": self.javac,
        }
        return {language: path for language, path in chosen.items() if path}

    def make_data_dir(self) -> Path:
        """The data folder, which only its owner may enter: it holds the hidden tests."""
        try:
            self.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SetupError(
                f"The data folder {self.data_dir} cannot be made: {error.strerror}. "
                "Set PANSA_DATA_DIR to a folder that you can write."
            ) from error
        return self.data_dir


def read_settings(**flags: Any) -> Settings:
    """A command's flag goes before the variable of the same name, unless it is None."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        # Values are left out of the message, since a URL may hold a password.
        causes = [
            "".join(f"PANSA_{str(name).upper()}: " for name in cause["loc"])
            + cause["msg"].removeprefix("Value error, ")
            for cause in error.errors()
        ]
        raise SetupError("\n".join(causes)) from None
