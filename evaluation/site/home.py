"""The data folder of the embedded default: its database and its generated secret."""

import os
import secrets
from pathlib import Path

from platformdirs import user_data_path


def home_folder() -> Path:
    return Path(os.environ.get("PINGJIAO_HOME") or user_data_path("pingjiao"))


def is_embedded() -> bool:
    return not os.environ.get("DATABASE_URL")


def prepare_home() -> None:
    if not is_embedded():
        return
    home_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    secret = home_folder() / "secret"
    if not stored_secret():
        secret.touch(mode=0o600)
        secret.write_text(secrets.token_urlsafe(50))


def stored_secret() -> str:
    secret = home_folder() / "secret"
    return secret.read_text() if is_embedded() and secret.exists() else ""
