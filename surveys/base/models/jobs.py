from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _


class Job(models.Model):
    """Long work. This row is the truth; the broker only carries its id."""

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Finished")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    UNFINISHED = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=40)
    wording = models.TextField()  # of the title, in untranslated English
    names = models.JSONField(default=dict)  # what fills its placeholders
    payload = models.JSONField(default=dict)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+")
    language = models.CharField(max_length=10)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveIntegerField(default=0)  # only ever rises, so it names one claim
    attempts_left = models.PositiveSmallIntegerField(default=3)
    percent = models.PositiveSmallIntegerField(default=0)
    stage = models.TextField(blank=True)
    outcome = models.JSONField(default=dict)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    touched_at = models.DateTimeField(default=timezone.now)  # last delivery or heartbeat
    finished_at = models.DateTimeField(null=True)

    @property
    def title(self) -> str:
        """In the reader's language."""
        return gettext(self.wording) % self.names if self.names else gettext(self.wording)

    @property
    def is_unfinished(self) -> bool:
        return self.state in self.UNFINISHED
