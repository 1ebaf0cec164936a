"""A student's own invitations and ballots. Only their browser's sign-in opens these."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.site.api import layouts
from evaluation.site.api.endpoints import Endpoint, Listing
from evaluation.site.api.fields import Id, Named, SectionName, Shape
from models_engine.scales import MISSING
from surveys.campaigns import ballot_box, models
from surveys.campaigns.casting import cast_ballot, decline_invitation, restore_invitation
from surveys.campaigns.student.invitations import invitations_of
from surveys.campaigns.windows import is_within
from surveys.indicators.checking import MOST_PROMPTS
from surveys.indicators.layout import Layout
from surveys.indicators.models import frozen_layout


class Invitation(Shape):
    id = serializers.IntegerField()
    state = serializers.ChoiceField(models.Invitation.State.choices)
    campaign = Named(source="box.campaign")
    teacher = Named(source="box.teaching.teacher")
    section = SectionName(source="box.teaching.section")
    opens_at = serializers.DateTimeField(source="box.opens_at")
    closes_at = serializers.DateTimeField(source="box.closes_at")
    takes_ballots = serializers.SerializerMethodField()
    threshold = serializers.IntegerField(
        source="box.campaign.threshold", help_text="With fewer ballots, nobody sees any."
    )

    def get_takes_ballots(self, invitation: models.Invitation) -> bool:
        return is_within(invitation.box.opens_at, invitation.box.closes_at)


class InvitationForm(Invitation):
    layout = serializers.SerializerMethodField()

    @extend_schema_field(layouts.Layout)
    def get_layout(self, invitation: models.Invitation) -> dict[str, Any]:
        return frozen_layout(invitation.box.questionnaire_id).to_data()


class Points(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if isinstance(data, bool):  # it would count as 1, the worst answer on most scales
            self.fail("invalid")
        return super().to_internal_value(data)


class Ballot(Shape):
    answers = serializers.DictField(
        child=Points(allow_null=True),
        help_text="For each question's code, an option's points, or null for “not applicable”.",
    )
    comments = serializers.ListField(
        child=serializers.CharField(allow_blank=True),
        max_length=MOST_PROMPTS,
        default=list,
        help_text="One for each prompt, in order.",
    )


@sensitive_variables()
def _ballot(layout: Layout, answers: dict[str, Any], comments: list[str]) -> ballot_box.Ballot:
    offered: dict[float | None, int] = {p: code for code, p in enumerate(layout.scale.points)}
    if layout.allows_not_applicable:
        offered[None] = MISSING
    asked = [question.code for question in layout.questions]
    faults = {code: _("There is no such question.") for code in answers.keys() - set(asked)}
    for code in asked:
        if code not in answers or answers[code] not in offered:
            faults[code] = _("Give one of the offered answers.")
    if faults:
        raise serializers.ValidationError({"answers": faults})
    codes = bytes(offered[answers[code]] for code in asked)
    return ballot_box.Ballot(codes, tuple(map(ballot_box.plain_text, comments)))


class StudentEndpoint(Endpoint):
    roles = ()
    takes_tokens = False

    def invitation(self, invitation_id: int) -> models.Invitation:
        return get_object_or_404(invitations_of(self.person), pk=invitation_id)


class Invitations(StudentEndpoint, Listing):
    """List my invitations in campaigns that have not closed."""

    shape = Invitation
    filters = {
        "state": serializers.ChoiceField(models.Invitation.State.choices, required=False),
        "campaign": Id(source="box__campaign", required=False),
    }
    sorts = {"closes_at": "box__closes_at", "id": "pk"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        return invitations_of(self.person)


class OneInvitation(StudentEndpoint):
    @extend_schema(responses=InvitationForm)
    def get(self, request: Request, invitation_id: int) -> Response:
        """Read one of my invitations, with its questions."""
        return Response(InvitationForm(self.invitation(invitation_id)).data)


class Submit(StudentEndpoint):
    @extend_schema(request=Ballot, responses={204: None})
    @sensitive_variables()
    def post(self, request: Request, invitation_id: int) -> Response:
        """Submit my ballot.

        It cannot be read back or changed. Sending it again counts nothing and answers 409.
        """
        invitation = self.invitation(invitation_id)
        layout = frozen_layout(invitation.box.questionnaire_id)
        cast_ballot(invitation.pk, self.person.pk, _ballot(layout, **self.body(Ballot)))
        return Response(status=204)


class Decline(StudentEndpoint):
    @extend_schema(request=None, responses=Invitation)
    def post(self, request: Request, invitation_id: int) -> Response:
        """Say that this person did not teach me."""
        decline_invitation(self.invitation(invitation_id))
        return Response(Invitation(self.invitation(invitation_id)).data)

    @extend_schema(responses={200: Invitation})
    def delete(self, request: Request, invitation_id: int) -> Response:
        """Take that back."""
        restore_invitation(self.invitation(invitation_id))
        return Response(Invitation(self.invitation(invitation_id)).data)
