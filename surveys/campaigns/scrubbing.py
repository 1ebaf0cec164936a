"""Removing old versions of boxes from the disk: two in a row would show one student's ballot.

Students of other campaigns wait while the boxes are rewritten, so nothing here waits long for a
lock. What cannot be done now is put off, and tried again until it is done.
"""

import time
from contextlib import suppress
from datetime import timedelta

from django.db import OperationalError, ProgrammingError, connection, transaction
from django.utils import timezone
from django.utils.translation import gettext_noop

from surveys.base.attempts import Attempt
from surveys.base.jobs import retry_job, start_job
from surveys.base.models import Job
from surveys.campaigns.models import Campaign

SCRUB = "scrub-boxes"
LOCK_NOT_AVAILABLE = "55P03"  # PostgreSQL's code
PAUSES = (0, 0.5, 1)  # seconds before each try: enough for a page or a ballot to end
PAUSE_AFTER_FAILING = timedelta(minutes=10)


def scrub_soon() -> None:
    start_job(SCRUB, gettext_noop("Erase old copies of the ballot boxes"), {})


def retry_failed_scrubs() -> None:
    """A full disk or a dying worker fails the job, and anonymity cannot wait for Retry."""
    failed = Job.objects.filter(kind=SCRUB, state=Job.State.FAILED)
    for job in failed.filter(finished_at__lt=timezone.now() - PAUSE_AFTER_FAILING):
        retry_job(job)


def scrub_boxes(attempt: Attempt) -> None:
    scrub = _scrub_postgresql if connection.vendor == "postgresql" else _scrub_sqlite
    for seconds in PAUSES:
        time.sleep(seconds)
        if scrub():
            with attempt.finishing():
                return
    attempt.put_off()


def _scrub_postgresql() -> bool:
    with connection.cursor() as cursor:
        # VACUUM keeps whatever an open snapshot can still see. Sealing wrote each box's last
        # version, so wait until no snapshot is as old as the latest sealing. That includes a
        # replica's, which has no database, and this connection's own, which is as old as the
        # oldest writer in any database of the server.
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity"
            " WHERE (datname = current_database() OR datname IS NULL)"
            " AND backend_type IS DISTINCT FROM 'autovacuum worker'"
            " AND greatest(age(backend_xmin), age(backend_xid))"
            " >= (SELECT min(age(xmin)) FROM campaigns_ballotbox WHERE sealed)"
        )
        if cursor.fetchone()[0]:
            return False
        cursor.execute("SET lock_timeout = '250ms'")  # students queue behind this lock
        try:
            cursor.execute("VACUUM FULL campaigns_ballotbox")
        except OperationalError as error:
            if getattr(error.__cause__, "pgcode", None) != LOCK_NOT_AVAILABLE:
                raise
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
    # While a backup reads, the log cannot be emptied, and each rewrite would only add to it.
    if not truncate_write_ahead_log():
        return False
    with connection.cursor() as cursor:
        if Campaign.objects.filter(state=Campaign.State.OPEN).exists():
            # VACUUM would hold up ballots while it copied the whole database. Emptying the table
            # frees all its pages, which `secure_delete` fills with zeros.
            with connection.constraint_checks_disabled(), transaction.atomic():
                cursor.execute("CREATE TABLE kept_boxes AS SELECT * FROM campaigns_ballotbox")
                cursor.execute("DELETE FROM campaigns_ballotbox")
                cursor.execute("INSERT INTO campaigns_ballotbox SELECT * FROM kept_boxes")
                cursor.execute("DROP TABLE kept_boxes")
        else:
            cursor.execute("VACUUM")
    return truncate_write_ahead_log()


def truncate_write_ahead_log() -> bool:
    """Empty SQLite's log, which holds every recent version of a box in order."""
    if connection.vendor != "sqlite":
        return True
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA busy_timeout")
        (usual,) = cursor.fetchone()
        cursor.execute("PRAGMA busy_timeout = 250")  # writers wait while this waits for readers
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            return not cursor.fetchone()[0]
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")
