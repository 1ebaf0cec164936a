"""Are the database, the broker, the workers and the mail server there, and set up safely?"""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.core.mail import get_connection
from django.db import connection
from django.utils import timezone
from kombu.exceptions import OperationalError

from evaluation.site.celery import app
from evaluation.site.checks.findings import FAULT, NOTE, OK, Finding
from surveys.base.models import Job, Mail
from surveys.base.outbox import can_send_mail
from surveys.campaigns.scrubbing import SCRUB

DISCREET_LOG = {"log_min_error_statement": "panic", "log_error_verbosity": "terse"}
NO_STATEMENTS = {"log_min_duration_statement": "-1", "log_min_duration_sample": "-1"}
DURABLE = ("fsync", "synchronous_commit")
PING_SECONDS = (1, 3, 6)
OVERDUE = timedelta(minutes=30)


def check_database() -> Iterator[Finding]:
    yield from _check_postgresql() if connection.vendor == "postgresql" else _check_sqlite()
    scrubs = Job.objects.filter(kind=SCRUB, created_at__lt=timezone.now() - OVERDUE)
    if scrubs.exclude(state=Job.State.DONE).exists():
        yield Finding(
            FAULT,
            "Old copies of the boxes are still on disk, half an hour after closing. "
            "Look for a full disk, or a transaction that has been left open.",
        )


def _check_sqlite() -> Iterator[Finding]:
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA quick_check(1)")
        (verdict,) = cursor.fetchone()
    file = connection.settings_dict["NAME"]
    yield Finding(OK, f"SQLite, in {file}.") if verdict == "ok" else Finding(FAULT, verdict)


def _check_postgresql() -> Iterator[Finding]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT name, setting FROM pg_settings")
        actual = dict(cursor.fetchall())
    yield Finding(OK, f"PostgreSQL {actual['server_version']}.")
    needed = DISCREET_LOG | NO_STATEMENTS
    if actual["log_statement"] != "ddl":
        needed["log_statement"] = "none"
    for name, value in needed.items():
        if actual[name] != value:
            yield Finding(FAULT, f"Its log can receive answers. Set {name} = {value}.")
    if actual["wal_recycle"] == "on":
        yield Finding(NOTE, "Old boxes linger in its write-ahead log. Set wal_recycle = off.")
    for name in DURABLE:
        if actual[name] == "off":
            yield Finding(FAULT, f"A crash can lose confirmed ballots. Set {name} = on.")


def check_broker() -> Iterator[Finding]:
    if problem := _broker_problem():
        yield Finding(FAULT, problem)
    else:
        yield Finding(OK, "Redis answers." if settings.REDIS_URL else "Inside `pingjiao serve`.")


def _broker_problem() -> str:
    if not settings.REDIS_URL:
        return "REDIS_URL is not set." if connection.vendor == "postgresql" else ""
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
    except OperationalError as error:
        return f"Redis cannot be reached: {error}"
    return ""


def check_workers() -> Iterator[Finding]:
    if _broker_problem():
        yield Finding(FAULT, "They get no jobs without the broker.")
    elif settings.REDIS_URL:
        parts = _answering_parts()
        for part in ("worker", "beat"):
            if part in parts:
                yield Finding(OK, f"`pingjiao {part}` answers: {parts.count(part)} running.")
            else:
                yield Finding(FAULT, f"No `pingjiao {part}` answers.")
    else:
        yield Finding(OK, "Inside `pingjiao serve`.")
    waiting = Job.objects.filter(state=Job.State.QUEUED, attempt=0)
    if overdue := waiting.filter(created_at__lt=timezone.now() - OVERDUE).count():
        yield Finding(FAULT, f"Jobs that have waited more than half an hour: {overdue}.")


def _answering_parts() -> list[str]:
    for seconds in PING_SECONDS:
        replies = app.control.ping(timeout=seconds) or []
        parts = [name.partition("@")[0] for reply in replies for name in reply]
        if {"worker", "beat"} <= set(parts):
            break
    return parts


def check_mail() -> Iterator[Finding]:
    if not can_send_mail():
        yield Finding(NOTE, "PINGJIAO_SMTP_HOST is not set, so no links or reminders are sent.")
        return
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with get_connection():
            pass
    except OSError as error:
        yield Finding(FAULT, f"{server} cannot be used: {error}")
    else:
        yield Finding(OK, f"{server} answers.")
    if failed := Mail.objects.filter(state=Mail.State.FAILED).count():
        yield Finding(NOTE, f"Messages that were given up: {failed}. The outbox page says why.")
