"""One lock for imports, and for other changes to terms, departments and people."""

from django.db import connection

_LOCK = 0x526F73746572  # "Roster"


def take_turn() -> None:
    """Wait for other such changes, and hold them off until this transaction ends.

    Names are matched in several spellings, which no unique index can guard, and two terms' imports
    share their people. Call it before locking a term. SQLite has one writer anyway.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK])
