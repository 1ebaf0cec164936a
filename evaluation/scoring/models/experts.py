"""Experts and their pairwise judgements."""

from functools import cached_property

from django.db import models
from django.utils import timezone

from surveys.indicators.layout import Layout
from surveys.roster.models import Person


class Panel(models.Model):
    """Experts who weigh one questionnaire's indicators.

    It keeps its own copy of the questionnaire, so that an edit cannot change what was judged.
    """

    name = models.CharField(max_length=220)  # the questionnaire's
    family = models.UUIDField()  # the questionnaire's
    definition = models.JSONField()  # Layout.to_data()
    nodes = models.JSONField()  # codes of the nodes whose children are compared
    closed = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def layout(self) -> Layout:
        return Layout.from_data(self.definition)


class Expert(models.Model):
    """Someone on the roster, an outsider with a private link, or a name on a typed matrix."""

    panel = models.ForeignKey(Panel, models.CASCADE, related_name="experts")
    person = models.ForeignKey(Person, models.PROTECT, null=True, related_name="expertise")
    name = models.CharField(max_length=200, blank=True)  # if not on the roster
    email = models.EmailField(blank=True)
    link_hash = models.CharField(max_length=64, null=True, unique=True)  # noqa: DJ001
    link_expires_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["panel", "person"], name="one_seat"),
            models.CheckConstraint(
                condition=models.Q(person=None) | models.Q(link_hash=None),
                name="only_an_outsider_has_a_link",
            ),
        ]

    def __str__(self) -> str:
        return str(self.person or self.name)


class Comparison(models.Model):
    """One expert's judgements of one node's children, finished or not."""

    expert = models.ForeignKey(Expert, models.CASCADE, related_name="comparisons")
    node = models.TextField(blank=True)
    ratios = models.JSONField()  # one for each of `Level.pairs`; null until judged

    class Meta:
        constraints = [models.UniqueConstraint(fields=["expert", "node"], name="one_comparison")]
