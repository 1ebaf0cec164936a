"""The worker's side of a job: claim it, report progress, and store results exactly once."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone, translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from surveys.base.campus import campus
from surveys.base.errors import Refused
from surveys.base.models import Job

logger = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.25


class Superseded(Exception):
    """The job was cancelled, or given to another worker."""


class Attempt:
    """One worker's claim on a job. A handler takes one and ends inside `finishing`."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self._reported_at = 0.0

    def _while_mine(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=Job.State.RUNNING)

    def _update(self, **fields: Any) -> None:
        if not self._while_mine().update(touched_at=timezone.now(), **fields):
            raise Superseded

    def progress(self, fraction: float, stage: str) -> None:
        """Cheap enough to call in a loop, but never inside a transaction. Raises on cancel."""
        now = time.monotonic()
        if stage != self.job.stage or now - self._reported_at > PROGRESS_SECONDS:
            self.job.stage, self._reported_at = stage, now
            self._update(percent=min(99, int(100 * fraction)), stage=stage)

    @contextmanager
    def finishing(self) -> Iterator[dict[str, Any]]:
        """One transaction for the results and the finished state.

        The job's page reads these keys of the yielded outcome: `message`, `url` (where to go on
        to) and `file` (the id of a `StoredFile` to download).
        """
        with transaction.atomic():
            self._update(percent=100)  # locks the row: nobody can take the job from here on
            outcome: dict[str, Any] = {}
            yield outcome
            self._update(state=Job.State.DONE, outcome=outcome, finished_at=timezone.now())

    def put_off(self) -> None:
        """Free the worker without using up a try. The sweep delivers the job again."""
        self._update(state=Job.State.QUEUED, attempts_left=F("attempts_left") + 1)

    def fail(self, reason: str) -> None:
        self._while_mine().update(state=Job.State.FAILED, error=reason, finished_at=timezone.now())

    @contextmanager
    def beating(self) -> Iterator[None]:
        """Show the sweep that this worker is alive, however long one step takes."""
        stop = threading.Event()

        def beat() -> None:
            while not stop.wait(settings.JOB_QUIET_SECONDS / 4):
                with suppress(DatabaseError, InterfaceError):
                    self._while_mine().update(touched_at=timezone.now())
                connection.close()

        thread = threading.Thread(target=beat, daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()


def claim_job(job_id: int) -> Attempt | None:
    job = Job.objects.filter(pk=job_id, state=Job.State.QUEUED).first()
    if job is None:
        return None
    claimed = Job.objects.filter(pk=job_id, state=Job.State.QUEUED, attempt=job.attempt).update(
        state=Job.State.RUNNING,
        attempt=job.attempt + 1,
        attempts_left=F("attempts_left") - 1,
        touched_at=timezone.now(),
    )
    job.attempt += 1
    return Attempt(job) if claimed else None


def work_on(job_id: int) -> None:
    """Do a job, unless it is taken or finished. Delivering an id twice is harmless."""
    attempt = claim_job(job_id)
    if attempt is None:
        return
    with (
        attempt.beating(),
        translation.override(attempt.job.language),
        timezone.override(campus().time_zone),
    ):
        try:
            import_string(settings.JOB_HANDLERS[attempt.job.kind])(attempt)
        except Superseded:
            logger.info("Job %s was cancelled or handed on", job_id)
        except Refused as refusal:
            attempt.fail(str(refusal))
        except (OperationalError, InterfaceError):
            logger.exception("Job %s lost the database; the sweep will requeue it", job_id)
        except Exception:
            logger.exception("Job %s failed", job_id)
            attempt.fail(_("Something unexpected went wrong. The server's log has the details."))
