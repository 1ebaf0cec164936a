"""Inserting tens of thousands of rows, several times faster than `bulk_create`."""

import io
import json
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from django.db import connection, models

ROWS_PER_COPY = 20_000

_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


def insert_rows(
    model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Insert plain values: numbers, text, bytes, booleans, None, and JSON as text.

    `fields` are attribute names, such as `student_id`. The other fields get their defaults.
    """
    rest = [
        field
        for field in model._meta.concrete_fields
        if field.attname not in fields and not isinstance(field, models.AutoField)
    ]
    defaults = [
        json.dumps(f.get_default()) if isinstance(f, models.JSONField) else f.get_default()
        for f in rest
    ]
    quote = connection.ops.quote_name
    columns = ", ".join(quote(name) for name in [*fields, *(field.attname for field in rest)])
    target = f"{quote(model._meta.db_table)} ({columns})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor != "postgresql":
            marks = ", ".join(["%s"] * (len(fields) + len(rest)))
            cursor.executemany(
                f"INSERT INTO {target} VALUES ({marks})", [(*row, *defaults) for row in rows]
            )
            return
        ending = "".join(f"\t{_copy_text(value)}" for value in defaults) + "\n"
        lines = ("\t".join(map(_copy_text, row)) + ending for row in rows)
        while text := "".join(islice(lines, ROWS_PER_COPY)):
            cursor.copy_expert(f"COPY {target} FROM STDIN", io.StringIO(text))


def _copy_text(value: Any) -> str:
    """A value in the text format of PostgreSQL's COPY."""
    if isinstance(value, str):
        is_plain = value.isprintable() and "\\" not in value
        return value if is_plain else value.translate(_ESCAPES)
    if value is None:
        return "\\N"
    if isinstance(value, bytes | memoryview):
        return "\\\\x" + value.hex()
    return str(value)
