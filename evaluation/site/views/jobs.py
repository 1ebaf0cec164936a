"""Following long work."""

from urllib.parse import urlencode, urlsplit

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from evaluation.reports.archive import ARCHIVE_REPORTS
from evaluation.reports.dashboards.exporting import EXPORT_RESULTS
from surveys.base.files import download
from surveys.base.jobs import SEND_MAIL, cancel_job, retry_job
from surveys.base.models import Job, StoredFile
from surveys.base.paging import page_of, query_text
from surveys.campaigns.rosters.uploads import CHECK_ROSTER
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Person, Role


def jobs_visible_to(person: Person) -> QuerySet[Job]:
    """Whoever sees a job can retry it, so having started it is not enough once the role is gone."""
    jobs = Job.objects.defer("payload")
    if person.is_office:
        return jobs
    wanted = Q(pk__in=[])
    if person.is_head:
        wanted |= Q(owner=person, kind__in=(ARCHIVE_REPORTS, EXPORT_RESULTS))
    if person.is_admin:
        wanted |= Q(owner=None)
    return jobs.filter(wanted)


def jobs_cancellable_by(person: Person) -> QuerySet[Job]:
    """Never the site's own jobs: one of them protects students' anonymity."""
    return jobs_visible_to(person).exclude(owner=None)


def job_for(person: Person, job_id: int) -> Job:
    """With no outcome, unless that is theirs to read and to follow."""
    job = get_object_or_404(jobs_visible_to(person), pk=job_id)
    is_personal = job.kind in (ARCHIVE_REPORTS, CHECK_ROSTER) or "file" in job.outcome
    if job.owner_id != person.pk and (is_personal or not person.is_office):
        job.outcome = {}
    return job


@allow(Role.OFFICE, Role.ADMIN)
def job_list(request: SignedInRequest) -> HttpResponse:
    jobs = jobs_visible_to(request.user).exclude(kind=SEND_MAIL, state=Job.State.DONE)
    if state := query_text(request, "state"):
        jobs = jobs.filter(state=state)
    page = page_of(request, jobs.defer("outcome").select_related("owner").order_by("-pk"))
    return render(request, "system/jobs.html", {"page": page, "states": Job.State.choices})


def _origin(request: SignedInRequest) -> str:
    """The page of this site from which the job was started or opened; blank if unknown."""
    url = request.GET.get("back") or request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(url, request.get_host()):
        return ""
    return "" if urlsplit(url).path in (request.path, reverse("sign-in")) else url


def _to_job_page(request: SignedInRequest, job_id: int) -> HttpResponse:
    return redirect(reverse("job", args=[job_id], query=request.GET))


@allow()
def job_page(request: SignedInRequest, job_id: int) -> HttpResponse:
    job, back = job_for(request.user, job_id), _origin(request)
    context = {"job": job, "back": back, "onward": f"?{urlencode({'back': back})}" if back else ""}
    if "HX-Request" not in request.headers:
        return render(request, "system/job.html", context)
    if job.state == Job.State.DONE and set(job.outcome) == {"url"}:
        return HttpResponse(headers={"HX-Redirect": job.outcome["url"]})
    return render(request, "shared/job_progress.html", context)


@allow()
@require_POST
def cancel(request: SignedInRequest, job_id: int) -> HttpResponse:
    cancel_job(get_object_or_404(jobs_cancellable_by(request.user), pk=job_id))
    return _to_job_page(request, job_id)


@allow()
@require_POST
def retry(request: SignedInRequest, job_id: int) -> HttpResponse:
    retry_job(get_object_or_404(jobs_visible_to(request.user), pk=job_id))
    return _to_job_page(request, job_id)


@allow()
def job_file(request: SignedInRequest, job_id: int) -> HttpResponseBase:
    """An export holds what its owner may see, so only they get it."""
    job = job_for(request.user, job_id)
    if "file" not in job.outcome:
        raise Http404
    if stored := StoredFile.objects.filter(pk=job.outcome["file"]).first():
        return download(stored.name, bytes(stored.content))
    messages.error(request, _("That file is no longer kept. Make it again."))
    return _to_job_page(request, job_id)
