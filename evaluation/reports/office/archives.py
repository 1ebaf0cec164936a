"""Asking for all reports as a ZIP, and downloading it."""

from datetime import timedelta

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import StreamingHttpResponse
from django.http.response import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evaluation.reports.archive import archive_bytes, archives_of, is_kept, start_archive
from evaluation.reports.visibility import runs_visible_to
from surveys.base.campus import campus
from surveys.base.forms import refusal_on
from surveys.base.models import Job
from surveys.base.paging import query_id
from surveys.roster.access import SignedInRequest, allow, departments_overseen_by
from surveys.roster.models import Department, Role

LISTED_FOR = timedelta(days=1)


class ArchiveForm(forms.Form):
    department = forms.ModelChoiceField(
        Department.objects.all(),
        label=gettext_lazy("Department"),
        empty_label=gettext_lazy("All"),
        required=False,
    )
    language = forms.ChoiceField(label=gettext_lazy("Language"), choices=settings.LANGUAGES)


@allow(Role.OFFICE, Role.HEAD)
def archive_page(request: SignedInRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(runs_visible_to(request.user), pk=run_id)
    initial = {"department": query_id(request, "department"), "language": campus().language}
    form = ArchiveForm(request.POST or None, initial=initial)
    if (overseen := departments_overseen_by(request.user)) is not None:
        field = form.fields["department"]
        assert isinstance(field, forms.ModelChoiceField)
        field.queryset = Department.objects.filter(pk__in=overseen)
    if form.is_valid():
        with refusal_on(form):
            return redirect("job", start_archive(run, request.user, **form.cleaned_data).pk)
    intro = _(
        "One PDF for each teaching in %(campaign)s, in a folder for each department. A large "
        "university takes many minutes; you can leave the page meanwhile."
    )
    made = archives_of(request.user).filter(payload__run=run.pk).order_by("-pk")
    context = {
        "jobs": made.filter(created_at__gte=timezone.now() - LISTED_FOR).defer("outcome"),
        "title": _("All reports as a ZIP"),
        "intro": intro % {"campaign": run.campaign},
        "form": form,
        "submit": _("Make the ZIP"),
        "back": reverse("dashboard", args=[run_id]),
    }
    return render(request, "office/publishing/archive.html", context)


@allow(Role.OFFICE, Role.HEAD)
def archive_file(request: SignedInRequest, job_id: int) -> HttpResponseBase:
    job = get_object_or_404(archives_of(request.user), pk=job_id, state=Job.State.DONE)
    if not is_kept(job):
        messages.error(request, _("That ZIP is no longer kept. Make it again."))
        return redirect("report-archive", job.payload["run"])
    name = " ".join(job.title.replace("/", "-").replace("\\", "-").split())
    headers = {
        "Content-Length": job.outcome["size"],
        "Content-Disposition": content_disposition_header(True, f"{name}.zip"),
    }
    return StreamingHttpResponse(archive_bytes(job), "application/zip", headers=headers)
