"""What selects the database and the model."""

from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

DEFAULT_MODEL = "askonce"
DEFAULT_GRPC_PORT = 50051
DEFAULT_HTTP_PORT = 8080


def default_database_url() -> str:
    return f"sqlite:///{user_data_path('askonce') / 'askonce.db'}"


def default_cache_dir() -> Path:
    return user_cache_path("askonce")


@dataclass(frozen=True, slots=True)
class Settings:
    database_url: str = field(default_factory=default_database_url, repr=False)
    model: str = DEFAULT_MODEL
    labse_dir: Path | None = None
    cache_dir: Path = field(default_factory=default_cache_dir)
    threads: int | None = None
