"""Mail goes into the database first, and a job sends it, retrying while the server is away."""

import smtplib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.attempts import Attempt
from surveys.base.jobs import SEND_MAIL, start_job
from surveys.base.models import Job, Mail

MAX_ATTEMPTS = 12  # with the doubling pause, about a day and a half
MAX_BREAKS = 3  # connections lost in a row before the server counts as away
FIRST_PAUSE = timedelta(minutes=1)
KEEP = timedelta(days=90)


def can_send_mail() -> bool:
    return bool(settings.EMAIL_HOST)


def queue_mail(mails: Iterable[Mail]) -> None:
    """Queue unsaved mails. One whose `key` is already in the outbox is left out."""
    if can_send_mail():
        Mail.objects.bulk_create(mails, ignore_conflicts=True, batch_size=1000)
        send_due_mail_soon()


def _due() -> QuerySet[Mail]:
    return Mail.objects.filter(state=Mail.State.WAITING, due_at__lte=timezone.now())


def send_due_mail_soon() -> None:
    if (
        _due().exists()
        and not Job.objects.filter(kind=SEND_MAIL, state__in=Job.UNFINISHED).exists()
    ):
        start_job(SEND_MAIL, gettext_noop("Send mail"), {})


def retry_failed_mail() -> int:
    """Try now whatever has failed or is pausing."""
    stuck = Mail.objects.exclude(state=Mail.State.SENT).exclude(error="")
    count = stuck.update(state=Mail.State.WAITING, attempts=0, due_at=timezone.now())
    send_due_mail_soon()
    return count


def delete_old_mail() -> None:
    old = timezone.now() - KEEP
    Mail.objects.filter(state__in=[Mail.State.SENT, Mail.State.FAILED], due_at__lt=old).delete()
    Job.objects.filter(kind=SEND_MAIL, finished_at__lt=old).delete()


def send_due_mail(attempt: Attempt) -> None:
    server = get_connection()
    total, sent, breaks = _due().count(), 0, 0
    try:
        for mail in _due_in_turn():
            attempt.progress(sent / max(total, 1), _("Sending"))
            try:
                server.open()
                sent += _send(server, mail)
                breaks = 0
            except OSError as error:  # SMTP errors included
                # Servers hang up after so many messages, or over a single one: connect again.
                _hang_up(server)
                _postpone(
                    Mail.objects.filter(pk=mail.pk, state=Mail.State.WAITING), mail.attempts, error
                )
                breaks += 1
                if breaks == MAX_BREAKS:
                    _postpone_the_rest(error, is_throttled=sent > 0)
                    break
    finally:
        _hang_up(server)
    with attempt.finishing():
        pass


def _due_in_turn() -> Iterator[Mail]:
    # Small batches, so that a sign-in link overtakes thousands of reminders.
    while batch := list(_due().order_by("-urgent", "pk")[:50]):
        yield from batch


def _hang_up(server: BaseEmailBackend) -> None:
    with suppress(OSError):
        server.close()


def _postpone_the_rest(error: Exception, is_throttled: bool) -> None:
    if is_throttled:
        # The server takes only so many an hour. A long queue must not use up its attempts waiting.
        _due().update(attempts=0)
    for attempts in set(_due().values_list("attempts", flat=True)):
        _postpone(_due().filter(attempts=attempts), attempts, error)


def _send(server: BaseEmailBackend, mail: Mail) -> bool:
    row = Mail.objects.filter(pk=mail.pk)
    # Taking it off the due list keeps a second worker from sending it too.
    if not _due().filter(pk=mail.pk).update(due_at=timezone.now() + FIRST_PAUSE):
        return False
    subject = " ".join(mail.subject.split())
    try:
        EmailMessage(subject, mail.body, to=[mail.to], connection=server).send()
    except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError) as error:
        _postpone(row, mail.attempts, error)
        return False
    row.update(state=Mail.State.SENT, body="", error="")  # the body may hold a sign-in link
    return True


def _postpone(mails: QuerySet[Mail], attempts: int, error: Exception) -> None:
    mails.update(
        state=Mail.State.FAILED if attempts + 1 >= MAX_ATTEMPTS else Mail.State.WAITING,
        attempts=F("attempts") + 1,
        error=str(error) or type(error).__name__,
        due_at=timezone.now() + FIRST_PAUSE * 2**attempts,
    )
