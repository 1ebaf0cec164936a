"""Plain SQL for the few statements that a whole campus runs at once.

Building such a query with the ORM, and PostgreSQL's planning of it, each cost more than running it.
"""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, connections

_prepared: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()  # by database connection


def run_prepared(sql: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    """The rows of a statement that is planned once per connection. `sql` must be a constant."""
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            preparing, sql = _in_two_steps(sql)
            known = _prepared.setdefault(connection.connection, set())
            if sql not in known:
                with connection.wrap_database_errors:
                    cursor.cursor.execute(preparing)  # it outlives a rollback
                known.add(sql)
        cursor.execute(sql, parameters)
        rows: list[tuple[Any, ...]] = cursor.fetchall() if cursor.description else []
        return rows


@cache
def _in_two_steps(sql: str) -> tuple[str, str]:
    name, count = "s" + hashlib.sha256(sql.encode()).hexdigest()[:16], sql.count("%s")
    numbered = sql % tuple(f"${n + 1}" for n in range(count))
    return f"PREPARE {name} AS {numbered}", f"EXECUTE {name}({', '.join(['%s'] * count)})"
