import uuid
from functools import lru_cache

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from surveys.indicators.layout import Layout


class Questionnaire(models.Model):
    """One version of a questionnaire. Once frozen it never changes; an edit makes a new version."""

    family = models.UUIDField(default=uuid.uuid4)  # shared by all versions
    version = models.PositiveIntegerField(default=1)
    name = models.CharField(_("Name"), max_length=200)
    definition = models.JSONField()  # Layout.to_data()
    frozen = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name", "-version"]
        constraints = [models.UniqueConstraint(fields=["family", "version"], name="one_version")]

    def __str__(self) -> str:
        return self.name if self.version == 1 else f"{self.name} (v{self.version})"

    @property
    def layout(self) -> Layout:
        return Layout.from_data(self.definition)


@lru_cache(maxsize=256)
def frozen_layout(questionnaire_id: int) -> Layout:
    """The layout of a questionnaire that is in use, read once per process."""
    return Questionnaire.objects.get(pk=questionnaire_id, frozen=True).layout
