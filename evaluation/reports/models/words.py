from django.db import models


class HeldWords(models.Model):
    """The one row with the office's list of words that hold a comment for review."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    words = models.JSONField(default=list)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_word_list")]
