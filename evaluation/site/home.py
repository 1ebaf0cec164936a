"""The data folder of the embedded default: its database, its generated secret and its address."""

import os
import secrets
import sqlite3
from pathlib import Path

from platformdirs import user_data_path

from surveys.base.errors import Refused

DEMO_MARK = "made-up-data"  # a file that only the demo's folder has
LOCK = "lock"

_held: list[sqlite3.Connection] = []


def home_folder() -> Path:
    return Path(os.environ.get("PINGJIAO_HOME") or user_data_path("pingjiao")).expanduser()


def is_embedded() -> bool:
    return not os.environ.get("DATABASE_URL")


def prepare_home() -> None:
    if not is_embedded():
        return
    home_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    # The folder may have been there already, open to all. SQLite's log takes this mode too.
    if not database_file().exists():
        database_file().touch(mode=0o600)
    if not recall("secret"):
        remember("secret", secrets.token_urlsafe(50))


def lock_folder(folder: Path) -> None:
    """Keep other servers out until this process ends, however it ends.

    The lock is SQLite's, which works alike on Linux, macOS and Windows.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / LOCK).open("ab").close()  # SQLite would quietly open a read-only file
    _held.append(lock := sqlite3.connect(folder / LOCK, timeout=0))
    try:
        lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise OSError(f"{folder / LOCK}: {error}") from error
        raise Refused(
            f"Pingjiao is already running on {folder}. Stop it, or set PINGJIAO_HOME to another "
            "folder."
        ) from None


def database_file() -> Path:
    return home_folder() / "pingjiao.sqlite3"


def remember(name: str, value: str) -> None:
    file = home_folder() / name
    file.touch(mode=0o600)
    file.write_text(value)


def recall(name: str) -> str:
    file = home_folder() / name
    return file.read_text().strip() if is_embedded() and file.is_file() else ""
