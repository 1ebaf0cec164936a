"""Making, reading and changing campaigns."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet, prefetch_related_objects
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.site.api.endpoints import Endpoint, Listing
from evaluation.site.api.fields import CampusTime, Id, Named, Reference, Shape
from surveys.campaigns import models
from surveys.campaigns.office.requests import held_campaign
from surveys.campaigns.planning import (
    change_campaign,
    choose_questionnaires,
    create_campaign,
    delete_campaign,
)
from surveys.campaigns.response_rates import Totals, totals_by_campaign
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Term

MOST_CHOICES = 400


class Choice(Shape):
    group = serializers.ChoiceField(models.RaterGroup.choices, default="student")
    course_type = serializers.CharField(
        max_length=100, default="", allow_blank=True, help_text="Empty: all other types."
    )
    questionnaire = Reference(Questionnaire.objects.defer("definition"))


class Chosen(Choice):
    questionnaire = Named()  # type: ignore[assignment]


def _choices(**options: Any) -> Any:
    return Choice.many_init(max_length=MOST_CHOICES, **options)


class Counts(Shape):
    teachings = serializers.IntegerField()
    invited = serializers.IntegerField()
    ballots = serializers.IntegerField()
    rate = serializers.FloatField(allow_null=True)


class CampaignSettings(Shape):
    name = serializers.CharField()
    opens_at = CampusTime()
    closes_at = CampusTime(help_text="The whole of this minute counts.")
    threshold = serializers.IntegerField(required=False, help_text="Fewest ballots for a result.")
    sends_invitations = serializers.BooleanField(required=False)
    reminder_days = serializers.IntegerField(required=False, help_text="0 for no reminder.")


class Campaign(CampaignSettings):
    id = serializers.IntegerField()
    term = Named()
    state = serializers.ChoiceField(models.Campaign.State.choices)
    opened_at = serializers.DateTimeField(allow_null=True)
    closed_at = serializers.DateTimeField(allow_null=True)
    questionnaires = Chosen(source="choices", many=True)
    totals = Counts()


class NewCampaign(CampaignSettings):
    term = Reference(Term.objects.all())
    like = Reference(
        models.Campaign.objects.all(),
        required=False,
        help_text="A campaign whose other settings, questionnaires and policy are copied.",
    )
    questionnaires = _choices(required=False)


class CampaignChoices(Shape):
    questionnaires = _choices()


def _completed(campaigns: list[Any]) -> list[Any]:
    prefetch_related_objects(campaigns, "choices__questionnaire")
    totals = totals_by_campaign([campaign.pk for campaign in campaigns])
    for campaign in campaigns:
        campaign.totals = totals.get(campaign.pk, Totals())
    return campaigns


def campaign_reply(campaign: models.Campaign, status: int = 200) -> Response:
    return Response(Campaign(*_completed([campaign])).data, status=status)


def _keyed(choices: list[dict[str, Any]]) -> dict[tuple[str, str], Questionnaire]:
    keyed = {(one["group"], one["course_type"]): one["questionnaire"] for one in choices}
    if len(keyed) < len(choices):
        message = _("Give each rater group one questionnaire for each course type.")
        raise serializers.ValidationError({"questionnaires": [message]})
    return keyed


class Campaigns(Listing):
    """List the campaigns, with their counts."""

    shape = Campaign
    filters = {
        "term": Id(required=False),
        "state": serializers.ChoiceField(models.Campaign.State.choices, required=False),
    }
    searched = ("name", "term__name")
    sorts = {"id": "pk", "name": "name", "opens_at": "opens_at", "closes_at": "closes_at"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        return models.Campaign.objects.select_related("term")

    def complete(self, page: list[Any]) -> list[Any]:
        return _completed(page)

    @extend_schema(request=NewCampaign, responses={201: Campaign})
    def post(self, request: Request) -> Response:
        """Make a draft campaign."""
        given = self.body(NewCampaign)
        choices = _keyed(given.pop("questionnaires", []))
        with transaction.atomic():
            campaign = create_campaign(given.pop("term"), self.person, **given)
            if choices:
                choose_questionnaires(campaign, choices, self.person)
        return campaign_reply(campaign, 201)


class OneCampaign(Endpoint):
    @extend_schema(responses=Campaign)
    def get(self, request: Request, campaign_id: int) -> Response:
        """Read a campaign."""
        return campaign_reply(get_object_or_404(models.Campaign, pk=campaign_id))

    @extend_schema(request=CampaignSettings, responses=Campaign)
    def patch(self, request: Request, campaign_id: int) -> Response:
        """Change a campaign's name, dates or other settings."""
        campaign = get_object_or_404(models.Campaign, pk=campaign_id)
        change_campaign(campaign, self.person, **self.body(CampaignSettings, partial=True))
        return campaign_reply(campaign)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, campaign_id: int) -> Response:
        """Delete a campaign that has not opened."""
        delete_campaign(held_campaign(campaign_id), self.person)
        return Response(status=204)


class Choices(Endpoint):
    @extend_schema(request=CampaignChoices, responses=Campaign)
    def put(self, request: Request, campaign_id: int) -> Response:
        """Replace a campaign's questionnaires.

        Once it is open, you can only add a rater group that has none: send the rest unchanged.
        """
        campaign = held_campaign(campaign_id)
        choices = _keyed(self.body(CampaignChoices)["questionnaires"])
        choose_questionnaires(campaign, choices, self.person)
        return campaign_reply(campaign)
