"""A student's own invitations."""

from django.db.models import QuerySet

from surveys.campaigns.models import Invitation
from surveys.roster.models import Person


def invitations_of(student: Person) -> QuerySet[Invitation]:
    """Those of campaigns that have not closed, most urgent first."""
    return (
        Invitation.objects.filter(student=student, box__sealed=False)
        .select_related("box__campaign", "box__teaching__teacher", "box__teaching__section")
        .defer("box__answers", "box__comments")
        .order_by("box__closes_at", "pk")
    )
