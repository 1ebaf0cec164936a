"""Following long work."""

from django.db.models import Q, QuerySet
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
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


@allow()
def job_page(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = job_for(request.user, job_id)
    if "HX-Request" not in request.headers:
        return render(request, "system/job.html", {"job": job})
    if job.state == Job.State.DONE and set(job.outcome) == {"url"}:
        return HttpResponse(headers={"HX-Redirect": job.outcome["url"]})
    return render(request, "shared/job_progress.html", {"job": job})


@allow()
@require_POST
def cancel(request: SignedInRequest, job_id: int) -> HttpResponse:
    cancel_job(get_object_or_404(jobs_cancellable_by(request.user), pk=job_id))
    return redirect("job", job_id)


@allow()
@require_POST
def retry(request: SignedInRequest, job_id: int) -> HttpResponse:
    retry_job(get_object_or_404(jobs_visible_to(request.user), pk=job_id))
    return redirect("job", job_id)


@allow()
def job_file(request: SignedInRequest, job_id: int) -> FileResponse:
    """An export holds what its owner may see, so only they get it."""
    job = job_for(request.user, job_id)
    if "file" not in job.outcome:
        raise Http404
    stored = get_object_or_404(StoredFile, pk=job.outcome["file"])
    return download(stored.name, bytes(stored.content))
