"""Uploading a roster, mapping its columns and reading the preview."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.base.files import download
from surveys.base.forms import refusal_on
from surveys.base.paging import query_text
from surveys.base.prose import listed
from surveys.base.sheets import UPLOAD_LIMITS, Problem
from surveys.base.sheets.limits import MEGABYTE
from surveys.campaigns.rosters import uploads
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.importing import FIELDS, Mode, roster_template
from surveys.roster.importing.mapping import Mapping
from surveys.roster.models import Role, Term

KINDS = {
    "sections": gettext_lazy("Sections"),
    "teachings": gettext_lazy("Teachings"),
    "enrolments": gettext_lazy("Enrolments"),
    "people": gettext_lazy("People"),
    "departments": gettext_lazy("Departments"),
}
GROUPS = {
    "needed": gettext_lazy("Needed: the section, and student or staff IDs"),
    "course": gettext_lazy("Course"),
    "teacher": gettext_lazy("Teacher"),
    "student": gettext_lazy("Student"),
}


class TermChoice(forms.Form):
    term = forms.CharField(
        label=gettext_lazy("Term"),
        max_length=100,
        required=False,
        widget=forms.TextInput({"list": "terms", "autocomplete": "off"}),
        help_text=gettext_lazy(
            "Choose a term or type a new name. Leave it empty to use the term that the file names."
        ),
    )


@allow(Role.OFFICE)
def upload(request: SignedInRequest) -> HttpResponse:
    form = TermChoice(initial={"term": query_text(request, "term")})
    if request.method == "POST" and (form := TermChoice(request.POST)).is_valid():
        files = request.FILES.getlist("files")
        with refusal_on(form):
            if not files:
                raise Refused(_("Choose a file."))
            UPLOAD_LIMITS.check_bytes(sum(file.size or 0 for file in files))
            contents = [(file.name or "", file.read()) for file in files]
            job = uploads.upload_roster(contents, form.cleaned_data["term"], request.user)
            return redirect("job", job.pk)
    context = {
        "form": form,
        "terms": Term.objects.all(),
        "megabytes": UPLOAD_LIMITS.file_bytes // MEGABYTE,
        "most_rows": f"{UPLOAD_LIMITS.rows:,}",
    }
    return render(request, "office/roster/upload.html", context)


@allow(Role.OFFICE)
def template(request: SignedInRequest) -> FileResponse:
    return download(f"{_('Roster')}.xlsx", roster_template(get_language()))


@allow(Role.OFFICE)
def preview_page(request: SignedInRequest, preview_id: UUID) -> HttpResponse:
    preview = uploads.preview_of(request.user, preview_id)
    if preview is None:
        messages.info(request, str(uploads.GONE))
        return redirect("terms")
    if "unreadable" in preview:
        messages.error(request, preview["unreadable"])
        return redirect("roster-import")
    problems = [Problem(**entry) for entry in preview["problems"]]
    is_ready = bool(preview["term"]) and all(problem.is_warning for problem in problems)
    form = TermChoice(initial={"term": preview["asked_term"]})
    action, mode = request.POST.get("action"), request.POST.get("mode", Mode.ADD)
    if action == "discard":
        uploads.discard_upload(preview)
        return redirect("roster-import")
    if action == "import" and is_ready and mode in Mode.values:
        return redirect("job", uploads.start_import(preview, Mode(mode), request.user).pk)
    if action == "check" and (form := TermChoice(request.POST)).is_valid():
        term, mappings = form.cleaned_data["term"], _posted_mappings(preview, request.POST)
        return redirect("job", uploads.check_again(preview, term, mappings, request.user).pk)
    changes = preview["changes"]
    context = {
        "preview": preview,
        "form": form,
        "terms": Term.objects.all(),
        "is_ready": is_ready,
        "errors": [problem for problem in problems if not problem.is_warning],
        "warnings": [problem for problem in problems if problem.is_warning],
        "changes": [(label, changes[kind]) for kind, label in KINDS.items()],
        "dropped": {kind: changes[kind]["dropped"][0] for kind in KINDS},
        "is_same": not any(count for kind in KINDS for count, _some in changes[kind].values()),
        "sheets": list(map(_sheet_context, preview["sheets"], preview["mappings"])),
    }
    return render(request, "office/roster/preview.html", context)


def _group_of(key: str) -> str:
    if key in ("section", "student_id", "teacher_id"):
        return "needed"
    if key in ("status", "role") or key.startswith("student_"):
        return "student"
    return "teacher" if key.startswith("teacher_") else "course"


def _sheet_context(sheet: dict[str, Any], mapping: Mapping) -> dict[str, Any]:
    return {
        **sheet,
        "is_used": bool(mapping),
        "fields": [
            {"key": key, "label": FIELDS[key].label, "chosen": mapping.get(key), "group": title}
            for group, title in GROUPS.items()
            for key in FIELDS
            if _group_of(key) == group
        ],
        "used": [(FIELDS[key].label, header) for key, header in mapping.items()],
        "unused": listed(one for one in sheet["headers"] if one not in mapping.values()),
    }


def _posted_mappings(preview: uploads.Preview, posted: QueryDict) -> list[Mapping]:
    """Columns are posted by position, since a header can be any text."""
    mappings = []
    for n, sheet in enumerate(preview["sheets"]):
        headers = {str(position): header for position, header in enumerate(sheet["headers"])}
        chosen = {key: str(posted.get(f"{n}-{key}")) for key in FIELDS if f"{n}-skip" not in posted}
        mappings.append({key: headers[at] for key, at in chosen.items() if at in headers})
    return mappings
