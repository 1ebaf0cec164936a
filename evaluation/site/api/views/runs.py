"""Starting, following and cancelling runs."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.scoring import models
from evaluation.scoring.runs import start_run
from evaluation.scoring.wording import refusing_engine_errors
from evaluation.site.api.endpoints import Endpoint, Listing
from evaluation.site.api.fields import Id, Named, Reference, Shape, Versioned
from evaluation.site.api.views.jobs import Job, cancel, location
from evaluation.site.views.jobs import jobs_cancellable_by
from models_engine.rules import BP_PRESETS, PRESETS, ModelSettings
from surveys.base.models import Job as JobRow
from surveys.campaigns.models import Campaign


class RunSettings(Shape):
    seed = serializers.IntegerField(required=False)
    learners = serializers.BooleanField(required=False, help_text="False: no networks or map.")
    bp = serializers.ChoiceField(BP_PRESETS, required=False)
    eda = serializers.ChoiceField(PRESETS, required=False)
    som = serializers.ChoiceField(PRESETS, required=False)
    hidden = serializers.IntegerField(required=False, allow_null=True)
    som_side = serializers.IntegerField(required=False)
    tiers = serializers.IntegerField(required=False)
    sample = serializers.IntegerField(required=False)


class Run(Shape):
    id = serializers.IntegerField()
    campaign = Named()
    number = serializers.IntegerField(help_text="Within the campaign.")
    policy = Versioned(allow_null=True, help_text="Null: the standard rules.")
    settings = RunSettings()
    job = Job(allow_null=True)
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True, help_text="Set once it has results.")


class NewRun(Shape):
    campaign = Reference(Campaign.objects.all())
    settings = RunSettings(required=False)
    reuses = Reference(
        models.Run.objects.all(), required=False, help_text="A run that lends its trained models."
    )


def _runs() -> QuerySet[models.Run]:
    return models.Run.objects.filter(trial=False).select_related("campaign", "policy", "job")


class Runs(Listing):
    """List the runs, without trials."""

    shape = Run
    filters = {
        "campaign": Id(required=False),
        "state": serializers.ChoiceField(JobRow.State.choices, source="job__state", required=False),
    }

    def rows(self, **ids: int) -> QuerySet[Any]:
        return _runs()

    @extend_schema(request=NewRun, responses={202: Run})
    def post(self, request: Request) -> Response:
        """Run the models on a closed campaign, which can then never reopen.

        While the same run is under way, the reply is that run.
        """
        given = self.body(NewRun)
        with refusing_engine_errors():
            settings = ModelSettings.from_data(given.get("settings", {}))
        run = start_run(given["campaign"], self.person, settings, reuses=given.get("reuses"))
        return Response(Run(run).data, status=202, headers=location("api-run", run.pk))


class OneRun(Endpoint):
    @extend_schema(responses=Run)
    def get(self, request: Request, run_id: int) -> Response:
        """Follow a run."""
        return Response(Run(get_object_or_404(_runs(), pk=run_id)).data)


class CancelRun(Endpoint):
    @extend_schema(request=None, responses=Run)
    def post(self, request: Request, run_id: int) -> Response:
        """Cancel a run, which then stores nothing."""
        run = get_object_or_404(_runs(), pk=run_id)
        run.job = get_object_or_404(jobs_cancellable_by(self.person), run=run)
        cancel(run.job)
        return Response(Run(run).data)
