"""Following long work."""

from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from surveys.base.files import download
from surveys.base.jobs import SEND_MAIL, cancel_job, retry_job
from surveys.base.models import Job, StoredFile
from surveys.base.paging import page_of, query_text
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Person, Role


def jobs_visible_to(person: Person) -> QuerySet[Job]:
    jobs = Job.objects.defer("payload")
    return jobs if person.has_role(Role.OFFICE, Role.ADMIN) else jobs.filter(owner=person)


def jobs_cancellable_by(person: Person) -> QuerySet[Job]:
    """Never the site's own jobs: one of them protects students' anonymity."""
    return jobs_visible_to(person).exclude(owner=None)


@allow(Role.OFFICE, Role.ADMIN)
def job_list(request: SignedInRequest) -> HttpResponse:
    jobs = jobs_visible_to(request.user).exclude(kind=SEND_MAIL, state=Job.State.DONE)
    if state := query_text(request, "state"):
        jobs = jobs.filter(state=state)
    page = page_of(request, jobs.defer("outcome").select_related("owner").order_by("-pk"))
    return render(request, "system/jobs.html", {"page": page, "states": Job.State.choices})


@allow()
def job_page(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(jobs_visible_to(request.user), pk=job_id)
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
    job = get_object_or_404(Job, pk=job_id, owner=request.user)
    if "file" not in job.outcome:
        raise Http404
    stored = get_object_or_404(StoredFile, pk=job.outcome["file"])
    return download(stored.name, bytes(stored.content))
