"""Removing old versions of boxes from the disk: two in a row would show one student's ballot."""

import time
from contextlib import suppress

from django.db import OperationalError, ProgrammingError, connection
from django.utils.translation import gettext as _

from surveys.base.attempts import Attempt
from surveys.base.jobs import start_job

SCRUB = "scrub-boxes"
WAIT_SECONDS = 600


def scrub_soon() -> None:
    start_job(SCRUB, _("Erase old copies of the ballot boxes"), {})


def scrub_boxes(attempt: Attempt) -> None:
    scrub = _scrub_postgresql if connection.vendor == "postgresql" else _scrub_sqlite
    deadline = time.monotonic() + WAIT_SECONDS
    while not scrub():
        attempt.progress(0, _("Waiting for other work on the database to end"))
        if time.monotonic() > deadline:
            attempt.fail(_("A long transaction, perhaps a backup, still holds old copies."))
            return
        time.sleep(0.5)
    with attempt.finishing():
        pass


def _scrub_postgresql() -> bool:
    with connection.cursor() as cursor:
        # VACUUM keeps whatever an open snapshot can still see. Sealing wrote each box's last
        # version, so wait until no snapshot or transaction is as old as the latest sealing.
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            " AND backend_type IS DISTINCT FROM 'autovacuum worker'"
            " AND greatest(age(backend_xmin), age(backend_xid))"
            " >= (SELECT min(age(xmin)) FROM campaigns_ballotbox WHERE sealed)"
        )
        if cursor.fetchone()[0]:
            return False
        # Students of other campaigns queue behind this lock, so never wait long for it.
        cursor.execute("SET lock_timeout = '1s'")
        try:
            cursor.execute("VACUUM FULL campaigns_ballotbox")
        except OperationalError:
            return False
        finally:
            cursor.execute("RESET lock_timeout")
        # The write-ahead log holds old versions too. Filling up its current file lets the next
        # checkpoint delete it, unless the server keeps such files to write over them later.
        with suppress(ProgrammingError):  # a hosted server may forbid this
            cursor.execute(
                "SELECT pg_logical_emit_message(false, 'pingjiao', repeat(' ', setting::int))"
                " FROM pg_settings WHERE name = 'wal_segment_size'"
                " AND current_setting('wal_recycle') = 'off'"
            )
    return True


def _scrub_sqlite() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
    return truncate_write_ahead_log()


def truncate_write_ahead_log() -> bool:
    """Empty SQLite's log, which holds every recent version of a box in order."""
    if connection.vendor != "sqlite":
        return True
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout")
        (usual,) = cursor.fetchone()
        cursor.execute("PRAGMA busy_timeout = 500")  # writers wait while this waits for readers
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            return not cursor.fetchone()[0]
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
