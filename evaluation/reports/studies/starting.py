"""The page on which a table is uploaded, marked and checked."""

import hashlib
from pathlib import PurePath
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from evaluation.reports.studies import columns
from evaluation.scoring.pages.settings_form import SettingsForm
from evaluation.scoring.studies.experts import comparable_nodes, rules_from_text
from evaluation.scoring.studies.studies import Checked, check_size, check_study, start_study
from evaluation.scoring.wording import setting_names, weighting_choices
from surveys.base.errors import Refused
from surveys.base.prose import labelled
from surveys.base.sheets import UPLOAD_LIMITS
from surveys.campaigns.ratings.upload import problems_of, read_upload
from surveys.indicators.scale_titles import scale_titles
from surveys.indicators.steps import move_on, typed
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role


@allow(Role.OFFICE)
def new_study(request: SignedInRequest) -> HttpResponse:
    form = SettingsForm(request.POST if request.method == "POST" else None)
    form.fields["weighting"] = forms.ChoiceField(
        label=setting_names()["weighting"], required=False, choices=weighting_choices().items()
    )
    context: dict[str, Any] = {
        "form": form,
        "roles": columns.role_titles(),
        "scales": {"measured": _("Measurements, each in its own unit"), **scale_titles()},
        "megabytes": UPLOAD_LIMITS.file_bytes >> 20,
        "nodes": _typed_nodes(request),
    }
    if form.is_bound:
        try:
            checked = _check(request, context)
            if not form.is_valid():
                raise Refused(
                    "\n".join(labelled(f.label, error) for f in form for error in f.errors)
                )
            if "run" in request.POST:
                return _start(request, checked, form, context)
        except Refused as refusal:
            context["problems"] = problems_of(refusal)
    return render(request, "office/studies/new.html", context)


def _typed_nodes(request: SignedInRequest) -> list[dict[str, Any]]:
    """So that what was typed for the experts outlasts a mistake elsewhere."""
    names = [name for name in request.POST if name.startswith("experts:")]
    return [{"code": n.removeprefix("experts:"), "text": request.POST[n]} for n in names]


def _check(request: SignedInRequest, context: dict[str, Any]) -> Checked:
    """Add to `context` step by step, so that a refusal leaves all that came before it on show."""
    post, upload = request.POST, read_upload(request)
    check_size(upload.table)
    marks = columns.marks_for(upload, post)
    context |= {"upload": upload, "marks": marks}
    plan = columns.plan_from(marks, post.get("scale", "measured"))
    compared = comparable_nodes(plan)
    texts = {code: post.get(f"experts:{code}", "") if upload.is_mapped else "" for code in compared}
    nodes: list[dict[str, Any]] = [
        {"code": code, "children": below, "text": texts[code]} for code, below in compared.items()
    ]
    context |= {"nodes": nodes, "order": hashlib.sha256(repr(compared).encode()).hexdigest()}
    rules = rules_from_text(plan, post.get("weighting", "combined"), texts)
    checked = context["checked"] = check_study(upload.table, plan, rules)
    for node in nodes:
        if (weights := checked.hierarchy.local.get(node["code"])) is not None:
            node["weights"] = list(zip(node["children"], weights.tolist(), strict=True))
        node["panel"] = checked.hierarchy.panels.get(node["code"])
    return checked


def _start(
    request: SignedInRequest, checked: Checked, form: SettingsForm, context: dict[str, Any]
) -> HttpResponse:
    has_experts = bool(checked.hierarchy.local)
    if not context["upload"].is_mapped or (has_experts and request.POST["run"] != context["order"]):
        raise Refused(_("The columns or groups have changed. Look over this page, then run."))
    name = typed(request.POST, "name") or PurePath(str(request.FILES["file"])).stem[:200]
    study = start_study(name, checked, form.model_settings(), request.user)
    columns.remember_marks(context["marks"])
    return move_on(request, "job", study.job_id)
