from django.db import models
from django.utils import timezone


class Chart(models.Model):
    """A drawn chart, kept because drawing is slow. Any row can be deleted at any time."""

    digest = models.CharField(max_length=64, primary_key=True)  # of its specification
    svg = models.TextField()
    drawn_at = models.DateTimeField(default=timezone.now, db_index=True)
