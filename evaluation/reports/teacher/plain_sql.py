"""The report's short queries, which take the ORM far longer to write than the database to run."""

from collections.abc import Collection
from datetime import UTC, datetime
from typing import Any

from django.db import connection


def fetch(sql: str, **ids: Collection[int]) -> list[tuple[Any, ...]]:
    """Run a query in which each `{name}` stands for a list of ids."""
    lists = {name: ", ".join(f"{pk:d}" for pk in pks) or "NULL" for name, pks in ids.items()}
    with connection.cursor() as cursor:
        cursor.execute(sql.format(**lists))
        return [tuple(map(_aware, row)) for row in cursor.fetchall()]


def _aware(value: Any) -> Any:
    """SQLite gives times in UTC without saying so."""
    return value.replace(tzinfo=UTC) if type(value) is datetime and not value.tzinfo else value
