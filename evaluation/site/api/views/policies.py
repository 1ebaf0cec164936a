"""Reading scoring policies, and choosing a campaign's."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.scoring import models
from evaluation.scoring.campaign_policy import (
    LONGEST_REASON,
    choose_policy,
    policy_of,
    reasons_for_change,
)
from evaluation.site.api.endpoints import Endpoint, Listing
from evaluation.site.api.fields import Reference, Shape, Versioned
from models_engine.rules import LOW_RESPONSE_ACTIONS, OFFICIAL_SCORES, WEIGHTINGS
from surveys.campaigns.models import Campaign


class Rules(Shape):
    official = serializers.ChoiceField(OFFICIAL_SCORES, help_text="The score that counts.")
    weighting = serializers.ChoiceField(WEIGHTINGS)
    threshold = serializers.IntegerField(allow_null=True, help_text="Null: the campaign's.")
    min_response_rate = serializers.FloatField()
    low_response = serializers.ChoiceField(LOW_RESPONSE_ACTIONS)
    trim = serializers.FloatField(help_text="The share of ballots dropped at each end.")
    exclude_one_answer = serializers.BooleanField()
    rater_weights = serializers.DictField(
        child=serializers.FloatField(), help_text="By rater group. Empty: students alone."
    )
    quotas = serializers.ListField(
        child=serializers.FloatField(), help_text="The largest share of each grade, best first."
    )


class Policy(Versioned):
    rules = Rules()


class CampaignPolicy(Shape):
    policy = Policy(allow_null=True, help_text="Null: the standard rules.")
    reason = serializers.CharField(help_text="Why it changed after opening, if it did.")


class PolicyChoice(Shape):
    policy = Reference(
        models.Policy.objects.all(), allow_null=True, help_text="Null: the standard rules."
    )
    reason = serializers.CharField(
        max_length=LONGEST_REASON,
        default="",
        allow_blank=True,
        help_text="Needed after opening. It goes on every report.",
    )


class Policies(Listing):
    """List every version of every policy."""

    shape = Policy
    filters = {"family": serializers.UUIDField(required=False)}
    searched = ("name",)
    sorts = {"id": "pk", "name": "name", "version": "version"}

    def rows(self, **ids: int) -> QuerySet[Any]:
        return models.Policy.objects.defer("specifics")


class OnePolicy(Endpoint):
    @extend_schema(responses=Policy)
    def get(self, request: Request, policy_id: int) -> Response:
        """Read one version."""
        return Response(Policy(get_object_or_404(models.Policy, pk=policy_id)).data)


def _reply(campaign: Campaign) -> Response:
    chosen = {"policy": policy_of(campaign), "reason": reasons_for_change(campaign)}
    return Response(CampaignPolicy(chosen).data)


class PolicyOfCampaign(Endpoint):
    @extend_schema(responses=CampaignPolicy)
    def get(self, request: Request, campaign_id: int) -> Response:
        """Say which policy a run of this campaign would use."""
        return _reply(get_object_or_404(Campaign, pk=campaign_id))

    @extend_schema(request=PolicyChoice, responses=CampaignPolicy)
    def put(self, request: Request, campaign_id: int) -> Response:
        """Choose a campaign's policy.

        Until the campaign opens, it follows the policy's new versions.
        """
        campaign = get_object_or_404(Campaign, pk=campaign_id)
        choose_policy(campaign, by=self.person, **self.body(PolicyChoice))
        return _reply(campaign)
