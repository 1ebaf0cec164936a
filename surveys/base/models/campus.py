from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Campus(models.Model):
    """The one row that describes the university."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    name = models.CharField(_("University"), max_length=200, blank=True)
    time_zone = models.CharField(_("Time zone"), max_length=64, default="UTC")
    language = models.CharField(
        _("Language of mail and printed pages"),
        max_length=10,
        choices=settings.LANGUAGES,
        default="en",
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_campus")]
