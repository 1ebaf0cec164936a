"""Inserting tens of thousands of rows, several times faster than `bulk_create`."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connection, models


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
    defaults = tuple(field.get_db_prep_save(field.get_default(), connection) for field in rest)
    quote = connection.ops.quote_name
    columns = ", ".join(quote(name) for name in [*fields, *(field.attname for field in rest)])
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES "
    values = ((*row, *defaults) for row in rows)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            from psycopg2.extras import execute_values

            execute_values(cursor, insert + "%s", values, page_size=5000)
        else:
            cursor.executemany(f"{insert}({', '.join(['%s'] * (len(fields) + len(rest)))})", values)
