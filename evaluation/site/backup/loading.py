"""Readying either database to take millions of rows in one transaction."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import connection

# Each row drops something and makes it again. Foreign keys come first, as they need indexes.
_KEYS_AND_INDEXES = """
SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
       format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname,
              pg_get_constraintdef(oid)),
       contype = 'f' AS is_foreign_key
FROM pg_constraint WHERE contype IN ('f', 'u') AND conrelid = ANY(%(tables)s::regclass[])
UNION ALL
SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid), false
FROM pg_index WHERE NOT indisunique AND indrelid = ANY(%(tables)s::regclass[])
ORDER BY is_foreign_key DESC
"""


@contextmanager
def bulk_loading(tables: Iterable[str]) -> Iterator[None]:
    """Keep other writers out. PostgreSQL checks keys far more quickly all at once, at the end."""
    names = list(map(connection.ops.quote_name, tables))
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":  # where a transaction is the only writer
            cursor.execute("PRAGMA cache_size = -200000")  # KB, or it rewrites its indexes' pages
            yield
            return
        cursor.execute(f"LOCK TABLE {', '.join(names)}")
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # no table can change with checks pending
        cursor.execute(_KEYS_AND_INDEXES, {"tables": names})
        statements = cursor.fetchall()
        cursor.execute("; ".join(drop for drop, _make, _ in statements))
        yield
        cursor.execute(f"ANALYZE {', '.join(names)}")  # or it plans for empty tables
        cursor.execute("; ".join(make for _drop, make, _ in reversed(statements)))
