"""Plain SQL for the few pages that a whole campus opens at once.

Building such a query with the ORM, and PostgreSQL's planning of it, each cost more than running it.
"""

import hashlib
import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, connections

_prepared: WeakKeyDictionary[Any, set[str]] = WeakKeyDictionary()  # by database connection


def run_prepared(sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
    """The rows of a statement that is planned once per connection.

    `sql` must be a constant. `IN %s` takes a list of ids.
    """
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.execute_wrapper(_as_prepared):
                cursor.execute(sql, parameters)
            rows: list[tuple[Any, ...]] = cursor.fetchall() if cursor.description else []
            return rows
        cursor.execute(  # SQLite keeps its own prepared statements
            sql.replace("IN %s", "IN (SELECT value FROM json_each(%s))"),
            [json.dumps(value) if isinstance(value, list) else value for value in parameters],
        )
        return [tuple(map(_in_utc, row)) for row in cursor.fetchall()]


def planned_once() -> AbstractContextManager[None]:
    """Prepare the ORM's statements in this block, where a query has many joins and one shape."""
    connection = connections[DEFAULT_DB_ALIAS]
    if connection.vendor != "postgresql":
        return nullcontext()
    return connection.execute_wrapper(_as_prepared)


def _as_prepared(
    execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: dict[str, Any]
) -> Any:
    connection = context["connection"]
    preparing, executing = _in_two_steps(sql)
    known = _prepared.setdefault(connection.connection, set())
    if executing not in known:
        execute(preparing, None, False, context)  # it outlives a rollback
        known.add(executing)
    return execute(executing, parameters, many, context)


@cache
def _in_two_steps(sql: str) -> tuple[str, str]:
    name, count = "s" + hashlib.sha256(sql.encode()).hexdigest()[:16], sql.count("%s")
    numbered = sql.replace("IN %s", "= ANY(%s)") % tuple(f"${n + 1}" for n in range(count))
    arguments = f"({', '.join(['%s'] * count)})" if count else ""
    # Left to choose, PostgreSQL plans afresh each time that a parameter is a list.
    preparing = f"SET plan_cache_mode = force_generic_plan; PREPARE {name} AS {numbered}"
    return preparing, f"EXECUTE {name}{arguments}"


def _in_utc(value: Any) -> Any:
    """SQLite gives times in UTC without saying so."""
    return value.replace(tzinfo=UTC) if isinstance(value, datetime) else value
