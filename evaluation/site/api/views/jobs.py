"""Following long work."""

from django.conf import settings
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from evaluation.site.api.endpoints import Endpoint
from evaluation.site.api.fields import Detail, Shape
from evaluation.site.views.jobs import job_for, jobs_cancellable_by, jobs_visible_to
from surveys.base import models
from surveys.base.errors import Refused
from surveys.base.jobs import cancel_job, retry_job


class RosterTerm(Shape):
    id = serializers.IntegerField(allow_null=True, help_text="Null in a dry run of a new term.")
    name = serializers.CharField()


class RosterSummary(Shape):
    term = RosterTerm()
    stored = serializers.BooleanField()
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="What was sent.")
    changes = serializers.DictField(
        child=serializers.DictField(child=serializers.IntegerField()),
        help_text="How many of each kind are added, changed and dropped.",
    )


class RowsDetail(Detail):
    rows = serializers.ListField(child=serializers.IntegerField())


class Job(Shape):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    title = serializers.CharField()
    state = serializers.ChoiceField(models.Job.State.choices)
    percent = serializers.IntegerField()
    stage = serializers.CharField()
    error = serializers.CharField(help_text="Why it failed.")
    roster = RosterSummary(source="outcome.roster", allow_null=True, help_text="Once it is done.")
    details = RowsDetail(
        source="outcome.details",
        many=True,
        default=list,
        help_text="A pushed roster's faults if it failed, or its warnings if it is done.",
    )
    created_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)


def location(route: str, pk: int) -> dict[str, str]:
    """The header of a 202 reply that says where to follow the work."""
    return {"Location": settings.SITE_URL + reverse(route, args=[pk])}


def accepted(job: models.Job) -> Response:
    return Response(Job(job).data, status=202, headers=location("api-job", job.pk))


def cancel(job: models.Job) -> None:
    if not cancel_job(job):
        raise Refused(_("This job has already ended."))
    job.refresh_from_db()


class OneJob(Endpoint):
    roles = ()

    @extend_schema(responses=Job)
    def get(self, request: Request, job_id: int) -> Response:
        """Follow a job."""
        return Response(Job(job_for(self.person, job_id)).data)


class CancelJob(Endpoint):
    roles = ()

    @extend_schema(request=None, responses=Job)
    def post(self, request: Request, job_id: int) -> Response:
        """Cancel a job, which then stores nothing."""
        job = get_object_or_404(jobs_cancellable_by(self.person), pk=job_id)
        cancel(job)
        return Response(Job(job).data)


class RetryJob(Endpoint):
    roles = ()

    @extend_schema(request=None, responses={202: Job})
    def post(self, request: Request, job_id: int) -> Response:
        """Try a failed job again."""
        job = get_object_or_404(jobs_visible_to(self.person), pk=job_id)
        if not retry_job(job):
            raise Refused(_("Only a job that has failed can be tried again."))
        job.refresh_from_db()
        return accepted(job)
