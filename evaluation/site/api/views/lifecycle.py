"""The steps in a campaign's life."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.site.api.endpoints import Endpoint
from evaluation.site.api.fields import CampusTime, Shape
from evaluation.site.api.views.campaigns import Campaign, campaign_reply
from evaluation.site.api.views.jobs import Job, accepted
from surveys.campaigns.launching import schedule_campaign, start_opening, unschedule_campaign
from surveys.campaigns.lifecycle import close_campaign, reopen_campaign
from surveys.campaigns.mailings import send_reminders
from surveys.campaigns.office.requests import held_campaign
from surveys.campaigns.readiness import check_readiness


class Finding(Shape):
    message = serializers.CharField()
    blocks = serializers.BooleanField(help_text="Otherwise it is a warning.")


class Findings(Shape):
    ready = serializers.BooleanField()
    findings = Finding(many=True)


class Deadline(Shape):
    closes_at = CampusTime()


class Readiness(Endpoint):
    @extend_schema(responses=Findings)
    def get(self, request: Request, campaign_id: int) -> Response:
        """Check whether a campaign could open now."""
        campaign = held_campaign(campaign_id)
        findings = [] if campaign.has_opened else check_readiness(campaign)
        ready = not (campaign.has_opened or any(finding.blocks for finding in findings))
        return Response(Findings({"ready": ready, "findings": findings}).data)


class Schedule(Endpoint):
    @extend_schema(request=None, responses=Campaign)
    def post(self, request: Request, campaign_id: int) -> Response:
        """Let a campaign open by itself on its date."""
        schedule_campaign(campaign := held_campaign(campaign_id), self.person)
        return campaign_reply(campaign)

    @extend_schema(responses={200: Campaign})
    def delete(self, request: Request, campaign_id: int) -> Response:
        """Make a scheduled campaign a draft again."""
        unschedule_campaign(campaign := held_campaign(campaign_id), self.person)
        return campaign_reply(campaign)


class Open(Endpoint):
    @extend_schema(request=None, responses={202: Job})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Open a campaign now.

        This cannot be undone. It fixes the questionnaires, the policy and the threshold.
        """
        return accepted(start_opening(held_campaign(campaign_id), self.person))


class Remind(Endpoint):
    @extend_schema(request=None, responses={202: Job})
    def post(self, request: Request, campaign_id: int) -> Response:
        """Remind those who have something left to rate."""
        return accepted(send_reminders(held_campaign(campaign_id), self.person))


class Close(Endpoint):
    @extend_schema(request=None, responses=Campaign)
    def post(self, request: Request, campaign_id: int) -> Response:
        """Close a campaign now."""
        close_campaign(campaign := held_campaign(campaign_id), self.person)
        return campaign_reply(campaign)


class Reopen(Endpoint):
    @extend_schema(request=Deadline, responses=Campaign)
    def post(self, request: Request, campaign_id: int) -> Response:
        """Reopen a campaign whose answers no run or person has seen."""
        campaign = held_campaign(campaign_id)
        reopen_campaign(campaign, self.body(Deadline)["closes_at"], self.person)
        return campaign_reply(campaign)
