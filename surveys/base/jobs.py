"""Starting, cancelling, retrying and requeueing jobs. `attempts.py` is the worker's side."""

import logging
import threading
from collections.abc import Mapping
from datetime import timedelta
from functools import partial
from typing import Any

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from surveys.base.models import Job

logger = logging.getLogger(__name__)

WORK_TASK = "pingjiao.work"
JOBS_QUEUE = "jobs"
MAIL_QUEUE = "mail"  # apart, so that no long run holds up a sign-in link
SEND_MAIL = "send-mail"
PATIENCE_SECONDS = 1.0  # with the broker; the sweep delivers whatever is lost


def start_job(
    kind: str,
    title: str,
    payload: dict[str, Any],
    owner: Any = None,
    *,
    names: Mapping[str, object] | None = None,
) -> Job:
    """Queue work for the handler that `settings.JOB_HANDLERS` gives for `kind`.

    Mark `title` with `gettext_noop`: it is translated, and filled with `names`, when shown.
    """
    job = Job.objects.create(
        kind=kind,
        wording=title,
        names={key: str(name) for key, name in (names or {}).items()},
        payload=payload,
        owner=owner,
        language=translation.get_language() or settings.LANGUAGE_CODE,
    )
    transaction.on_commit(partial(_deliver, job))
    return job


def _deliver(job: Job) -> bool:
    """Send the job's id from a thread: no socket timeout bounds name look-ups and retries."""
    queue = MAIL_QUEUE if job.kind == SEND_MAIL else JOBS_QUEUE
    delivered = threading.Event()

    def send() -> None:
        try:
            current_app.send_task(
                WORK_TASK, args=[job.pk], queue=queue, retry=False, ignore_result=True
            )
        except Exception as error:
            logger.warning("Job %s waits for the broker: %s", job.pk, error)
        else:
            delivered.set()

    sender = threading.Thread(target=send)
    sender.start()
    sender.join(PATIENCE_SECONDS)
    return delivered.is_set()


def deliver_waiting_jobs() -> None:
    for job in Job.objects.filter(state=Job.State.QUEUED).only("kind").order_by("pk"):
        _deliver(job)


def cancel_job(job: Job) -> bool:
    """Stop a job unless it has ended. Its worker notices at the next step and stores nothing."""
    unfinished = Job.objects.filter(pk=job.pk, state__in=Job.UNFINISHED)
    return bool(unfinished.update(state=Job.State.CANCELLED, finished_at=timezone.now()))


def retry_job(job: Job) -> bool:
    requeued = Job.objects.filter(pk=job.pk, state=Job.State.FAILED).update(
        state=Job.State.QUEUED,
        attempts_left=Job().attempts_left,
        percent=0,
        stage="",
        error="",
        touched_at=timezone.now(),
        finished_at=None,
    )
    if requeued:
        transaction.on_commit(partial(_deliver, job))
    return bool(requeued)


def requeue_quiet_jobs() -> None:
    """Deliver again whatever nobody has claimed, or whose worker has gone quiet."""
    now = timezone.now()
    quiet = Job.objects.filter(
        state__in=Job.UNFINISHED, touched_at__lt=now - timedelta(seconds=settings.JOB_QUIET_SECONDS)
    )
    if not quiet.exists():
        return
    requeued = []
    with transaction.atomic():
        # A locked row belongs to a worker that is storing its results.
        for job in quiet.select_for_update(skip_locked=True).defer("payload"):
            job.touched_at = now
            if job.attempts_left:
                job.state = Job.State.QUEUED
                requeued.append(job)
            else:
                job.state, job.finished_at = Job.State.FAILED, now
                with translation.override(job.language):
                    job.error = _(
                        "The worker stopped each time before it finished. "
                        "It may have run out of memory."
                    )
            job.save(update_fields=["state", "touched_at", "finished_at", "error"])
    for job in requeued:
        if not _deliver(job):
            break
