"""Set-ups with which a real site refuses to start."""

import os
import re
from urllib.parse import urlsplit

from django.db import connection

from evaluation.site.home import DEMO_MARK, home_folder, is_embedded
from surveys.base.errors import Refused

ADDRESSES = {
    "DATABASE_URL": (("postgres", "postgresql"), "postgres://user:password@host:5432/database"),
    "REDIS_URL": (("redis", "rediss", "redis+socket"), "redis://:password@host:6379/0"),
}
NUMBERS = {
    "PINGJIAO_SMTP_PORT": r"\d{1,5}",
    "PINGJIAO_SWEEP_SECONDS": r"\d*\.?\d+",
    "PINGJIAO_JOB_QUIET_SECONDS": r"\d*\.?\d+",
}
MAKE_A_SECRET = 'python3 -c "import secrets; print(secrets.token_hex(32))"'


def refuse_unsafe_environment(*, demo: bool = False) -> None:
    env = os.environ.get
    if not demo and env("PINGJIAO_DEMO"):
        raise Refused(
            "PINGJIAO_DEMO is set, which would let anyone sign in as anyone. "
            "Unset it; `pingjiao demo` runs the demo."
        )
    if not demo and is_embedded() and (home_folder() / DEMO_MARK).exists():
        raise Refused(f"{home_folder()} is the demo's folder. Set PINGJIAO_HOME to another.")
    if is_embedded() and env("REDIS_URL"):
        raise Refused(
            "REDIS_URL is set but DATABASE_URL is not. Set both for PostgreSQL and Redis, "
            "or neither for the embedded default."
        )
    _refuse_mistyped_variables()
    secret = env("PINGJIAO_SECRET_KEY", "")
    if not secret and not is_embedded():
        raise Refused(f"PINGJIAO_SECRET_KEY is not set. Make one with: {MAKE_A_SECRET}")
    if secret and (len(secret) < 50 or len(set(secret)) < 10):
        raise Refused(
            "PINGJIAO_SECRET_KEY is too easy to guess: it needs 50 or more random characters. "
            f"Make one with: {MAKE_A_SECRET}"
        )


def _refuse_mistyped_variables() -> None:
    env = os.environ.get
    for name, (schemes, example) in ADDRESSES.items():
        if env(name) and _scheme_of(os.environ[name]) not in schemes:
            raise Refused(f"{name} must look like {example}, with / ? # in a password escaped.")
    if url := env("PINGJIAO_URL"):
        if _scheme_of(url) not in ("http", "https") or not urlsplit(url).hostname:
            raise Refused("PINGJIAO_URL must look like https://pingjiao.example.edu.")
        if urlsplit(url).path.strip("/"):
            raise Refused("PINGJIAO_URL must be a host of its own, with no path.")
    for name, pattern in NUMBERS.items():
        if (text := env(name)) and not (re.fullmatch(pattern, text) and float(text) > 0):
            raise Refused(f"{name} must be a number above 0.")
    if env("PINGJIAO_SMTP_SECURITY", "").lower() not in ("", "starttls", "ssl", "none"):
        raise Refused("PINGJIAO_SMTP_SECURITY must be starttls, ssl or none.")


def _scheme_of(url: str) -> str:
    try:
        urlsplit(url).port  # noqa: B018  (raises unless it is a number)
    except ValueError:
        return ""
    return urlsplit(url).scheme


def refuse_missing_broker() -> None:
    if not is_embedded() and not os.environ.get("REDIS_URL"):
        raise Refused(
            "DATABASE_URL is set but REDIS_URL is not, so no job would reach a worker. "
            "Set both for PostgreSQL and Redis, or neither for the embedded default."
        )


def refuse_superuser() -> None:
    """Such a role can read old versions of the boxes, which pair ballots with students."""
    if connection.vendor != "postgresql":
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT rolname, rolsuper OR rolreplication"
            " OR pg_has_role('pg_read_server_files', 'MEMBER')"
            " OR pg_has_role('pg_execute_server_program', 'MEMBER')"
            " FROM pg_roles WHERE rolname = current_user"
        )
        role, reads_files = cursor.fetchone()
    if reads_files:
        raise Refused(
            f"The database role {role} is a superuser or can read the server's files, so it "
            "could trace ballots to students. Use an ordinary role that owns the database."
        )
