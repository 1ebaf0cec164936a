from django.db import models

from surveys.campaigns.models.campaigns import Campaign, RaterGroup
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Person, Teaching


class Assignment(models.Model):
    """A supervisor's, peer's or the teacher's own invitation, and then their named rating."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="assignments")
    teaching = models.ForeignKey(Teaching, models.PROTECT, related_name="assignments")
    rater = models.ForeignKey(Person, models.PROTECT, related_name="assignments")
    group = models.CharField(max_length=10, choices=RaterGroup)
    # Set, with the answers, when the rating is submitted.
    questionnaire = models.ForeignKey(
        Questionnaire, models.PROTECT, null=True, related_name="assignments"
    )
    answers = models.BinaryField(default=b"")  # one code per question
    comments = models.JSONField(default=list)  # one text per prompt, maybe empty
    submitted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["campaign", "teaching", "rater"], name="one_assignment"
            ),
            models.CheckConstraint(
                condition=~models.Q(group=RaterGroup.STUDENT), name="students_are_never_named"
            ),
            models.CheckConstraint(
                condition=models.Q(questionnaire=None, submitted_at=None)
                | models.Q(questionnaire__isnull=False, submitted_at__isnull=False),
                name="named_rating_is_whole",
            ),
        ]
