"""Whose grade would change under another policy or model."""

from collections import Counter

from django import forms
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from evaluation.scoring.describing import Lines, describe_policy, describe_specifics, policy_title
from evaluation.scoring.grade_changes import GradeChange, grade_changes
from evaluation.scoring.models import Analysis, DepartmentResult, Run
from evaluation.scoring.pages.policy_forms import policy_field
from evaluation.scoring.runs import start_trial
from evaluation.scoring.wording import model_names, setting_names
from models_engine.rules import OFFICIAL_SCORES
from surveys.base.forms import refusal_on
from surveys.base.paging import page_of, query_text
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role, Teaching


@allow(Role.OFFICE)
def new_trial(request: SignedInRequest, run_id: int) -> HttpResponse:
    baseline = get_object_or_404(Run, pk=run_id, trial=False, finished_at__isnull=False)
    form = forms.Form(request.POST or None, initial={"policy": baseline.policy_id})
    form.fields["policy"] = policy_field(including=baseline.policy)
    form.fields["official"] = forms.ChoiceField(
        label=setting_names()["official"],
        required=False,
        choices=[("", _("As the policy says")), *((s, model_names()[s]) for s in OFFICIAL_SCORES)],
    )
    if form.is_valid():
        with refusal_on(form):
            trial = start_trial(baseline, request.user, **form.cleaned_data)
            return redirect("job", trial.job_id)
    context = {
        "form": form,
        "title": _("Try other rules"),
        "intro": _(
            "See whose grade would differ from “%(run)s” under another policy or model. "
            "A trial changes nothing and cannot be published."
        )
        % {"run": baseline},
        "submit": _("Start the trial"),
        "back": reverse("campaign-runs", args=[baseline.campaign_id]),
    }
    return render(request, "shared/form_page.html", context)


@allow(Role.OFFICE)
def trial_page(request: SignedInRequest, run_id: int) -> HttpResponse:
    trials = Run.objects.select_related("campaign", "policy", "baseline__policy")
    trial = get_object_or_404(trials, pk=run_id, trial=True)
    if not trial.finished_at or not trial.baseline:
        return redirect("job", trial.job_id)
    changes = grade_changes(trial.baseline, trial)
    page = page_of(request, _filtered(request, trial, changes))
    teachings = Teaching.objects.select_related("teacher", "section__department").in_bulk(
        [change.teaching_id for change in page]
    )
    totals = DepartmentResult.objects.filter(analysis__run=trial.baseline, department=None)
    analyses = list(trial.analyses.select_related("questionnaire"))
    context = {
        "campaign": trial.campaign,
        "trial": trial,
        "titles": [policy_title(run.policy) for run in (trial.baseline, trial)],
        "differences": _differences(trial.baseline, trial, analyses),
        "fell_back": [a.questionnaire for a in analyses if a.official != a.rules["official"]],
        "scored": sum(totals.values_list("teachings", flat=True)),
        "counts": Counter(change.direction for change in changes),
        "changed": len(changes),
        "directions": {
            "up": _("Would go up"),
            "down": _("Would go down"),
            "other": _("Graded in only one of them"),
        },
        "orders": {"change": _("Largest change first")},
        "page": page,
        "rows": [(teachings[change.teaching_id], change) for change in page],
    }
    return render(request, "office/scoring/trial.html", context)


def _filtered(
    request: SignedInRequest, trial: Run, changes: list[GradeChange]
) -> list[GradeChange]:
    if text := query_text(request):
        matching = Teaching.objects.filter(
            Q(teacher__name__icontains=text)
            | Q(section__course_name__icontains=text)
            | Q(section__department__name__icontains=text),
            section__term=trial.campaign.term_id,
        )
        found = set(matching.values_list("pk", flat=True))
        changes = [change for change in changes if change.teaching_id in found]
    if direction := query_text(request, "direction"):
        changes = [change for change in changes if change.direction == direction]
    if query_text(request, "sort") == "change":
        return sorted(changes, key=lambda change: -change.distance)
    return changes


def _differences(baseline: Run, trial: Run, analyses: list[Analysis]) -> list[tuple[str, str, str]]:
    def lines(run: Run) -> Lines:
        said = describe_policy(run.policy)
        if run.trial_official:
            said.append((setting_names()["official"], model_names()[run.trial_official]))
        for questionnaire in (analysis.questionnaire for analysis in analyses):
            specifics = describe_specifics(run.policy, questionnaire)
            said += [(f"{questionnaire} · {label}", value) for label, value in specifics]
        return said

    old, new = dict(lines(baseline)), dict(lines(trial))
    rows = [(label, old.get(label, "–"), new.get(label, "–")) for label in old | new]
    return [row for row in rows if row[1] != row[2]]
