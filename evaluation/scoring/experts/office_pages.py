"""The office's side of expert weighting."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from evaluation.scoring.experts import panels
from evaluation.scoring.experts.adoption import Agreement, adopt_weights, agreements_of, answers_of
from evaluation.scoring.experts.forms import LevelsForm, MatrixForm, OutsiderForm, PersonForm
from evaluation.scoring.experts.judging import assessments_of, type_matrix
from evaluation.scoring.experts.levels import levels_asked, levels_of
from evaluation.scoring.models import Expert, Panel
from evaluation.scoring.policies import latest_policies
from models_engine.matrix_reader import format_ratio
from surveys.base.forms import refusal_as_message, refusal_on
from surveys.base.outbox import can_send_mail
from surveys.base.paging import page_of, query_id, query_text
from surveys.base.prose import listed
from surveys.indicators.models import Questionnaire
from surveys.indicators.questionnaires import latest_questionnaires
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role

FORM_PAGE = "shared/form_page.html"


@allow(Role.OFFICE)
def panel_list(request: SignedInRequest) -> HttpResponse:
    if chosen := query_id(request, "questionnaire"):
        return redirect("panel-new", chosen)
    found = Panel.objects.filter(name__icontains=query_text(request)).defer("definition")
    context = {
        "page": page_of(request, found.annotate(size=Count("experts")).order_by("-pk")),
        "questionnaires": latest_questionnaires().defer("definition"),
    }
    return render(request, "office/scoring/experts/panels.html", context)


@allow(Role.OFFICE)
def new_panel(request: SignedInRequest, questionnaire_id: int) -> HttpResponse:
    questionnaire = get_object_or_404(Questionnaire, pk=questionnaire_id)
    if not (levels := levels_of(questionnaire.layout)):
        said = _(
            "Experts compare from 2 to 15 indicators at a time. Group this questionnaire's items."
        )
        messages.error(request, said)
        return redirect("panels")
    form = LevelsForm(request.POST or None, levels)
    if form.is_valid():
        nodes = [levels[n].code for n in form.cleaned_data["levels"]]
        return redirect("panel", panels.open_panel(questionnaire, nodes, request.user).pk)
    context = {
        "form": form,
        "title": _("New expert panel"),
        "intro": questionnaire,
        "submit": _("Open the panel"),
        "back": reverse("panels"),
    }
    return render(request, FORM_PAGE, context)


@allow(Role.OFFICE)
def panel_page(request: SignedInRequest, panel_id: int) -> HttpResponse:
    panel = get_object_or_404(Panel, pk=panel_id)
    answers = answers_of(panel)
    levels = [_table(agreement) for agreement in agreements_of(panel, answers)]
    context = {
        "panel": panel,
        "answers": answers.items(),
        "levels": levels,
        "can_adopt": any(level["together"].combined for level in levels),
    }
    return render(request, "office/scoring/experts/panel.html", context)


def _table(agreement: Agreement) -> dict[str, Any]:
    together = agreement.together
    return {
        "level": agreement.level,
        "together": together,
        "columns": list(zip(agreement.finished, together.experts, together.distances, strict=True)),
        "rows": [
            (name, together.combined and together.combined.weights[n], weights)
            for n, name in enumerate(agreement.level.names)
            if (weights := [judgement.weights[n] for judgement in together.experts])
        ],
        "advice": [
            (e, said) for e, given in agreement.finished.items() if (said := given.advice())
        ],
    }


def _form_page(
    request: SignedInRequest, panel: Panel, form: forms.Form, title: str, **context: Any
) -> HttpResponse:
    context |= {"form": form, "title": title, "back": reverse("panel", args=[panel.pk])}
    return render(request, FORM_PAGE, context)


@allow(Role.OFFICE)
def invite(request: SignedInRequest, panel_id: int) -> HttpResponse:
    panel, form = get_object_or_404(Panel, pk=panel_id), PersonForm(request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            person = form.cleaned_data["person"]
            panels.invite_person(panel, person, request.user)
            said = _("%(name)s is invited, but no mail was sent. Ask them to open %(link)s.")
            if can_send_mail() and person.email:
                said = _("%(name)s is invited by e-mail.")
            link = request.build_absolute_uri(reverse("my-judgements"))
            messages.success(request, said % {"name": person, "link": link})
            return redirect("panel", panel.pk)
    return _form_page(request, panel, form, _("Invite someone on the roster"), submit=_("Invite"))


@allow(Role.OFFICE)
def invite_outsider(request: SignedInRequest, panel_id: int) -> HttpResponse:
    panel, form = get_object_or_404(Panel, pk=panel_id), OutsiderForm(request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            link = panels.invite_outsider(panel, by=request.user, **form.cleaned_data)
            return _show_link(request, panel, link, **form.cleaned_data)
    return _form_page(request, panel, form, _("Invite an outside expert"), submit=_("Invite"))


@allow(Role.OFFICE)
@require_POST
def renew_link(request: SignedInRequest, expert_id: int) -> HttpResponse:
    expert = get_object_or_404(Expert, pk=expert_id, link_hash__isnull=False)
    with refusal_as_message(request):
        link = panels.issue_link(expert, request.user)
        return _show_link(request, expert.panel, link, expert.name, expert.email)
    return redirect("panel", expert.panel_id)


def _show_link(
    request: SignedInRequest, panel: Panel, link: str, name: str, email: str
) -> HttpResponse:
    mailed = email if can_send_mail() else ""
    context = {"panel": panel, "link": link, "name": name, "mailed": mailed}
    return render(request, "office/scoring/experts/link.html", context | {"days": panels.LINK_DAYS})


@allow(Role.OFFICE)
def remove_expert(request: SignedInRequest, expert_id: int) -> HttpResponse:
    expert = get_object_or_404(Expert, pk=expert_id)
    form = forms.Form(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_on(form):
            panels.remove_expert(expert, request.user)
            return redirect("panel", expert.panel_id)
    title = _("Remove %(name)s") % {"name": expert}
    warning = _("Their judgements are deleted for good. Weights already adopted do not change.")
    return _form_page(request, expert.panel, form, title, warning=warning, submit=_("Remove"))


@allow(Role.OFFICE)
def matrix_page(request: SignedInRequest, panel_id: int, number: int) -> HttpResponse:
    panel = get_object_or_404(Panel, pk=panel_id)
    if not (level := dict(enumerate(levels_asked(panel), 1)).get(number)):
        raise Http404
    size, initial = len(level.children), {}
    cells = [[1.0] * size] * size
    if expert := panel.experts.filter(pk=query_id(request, "expert") or 0, person=None).first():
        initial["name"] = expert.name
        cells = assessments_of(expert, [level])[0].judgement.matrix.tolist()
    initial["matrix"] = "\n".join("  ".join(map(format_ratio, row)) for row in cells)
    form = MatrixForm(request.POST or None, initial=initial)
    if form.is_valid():
        with refusal_on(form):
            given = type_matrix(panel, node=level.code, by=request.user, **form.cleaned_data)
            if not given.counts:
                said = _(
                    "The matrix is saved, but it is inconsistent (CR %(cr)s) and will not count."
                )
                messages.warning(request, said % {"cr": f"{given.judgement.cr:.3f}"})
            return redirect("panel", panel.pk)
    context = {"panel": panel, "level": level, "form": form}
    return render(request, "office/scoring/experts/matrix.html", context)


@allow(Role.OFFICE)
def adopt(request: SignedInRequest, panel_id: int) -> HttpResponse:
    panel, form = get_object_or_404(Panel, pk=panel_id), forms.Form(request.POST or None)
    form.fields["policy"] = forms.ModelChoiceField(
        latest_policies(), label=_("Policy"), required=False, empty_label=_("A new policy")
    )
    if form.is_valid():
        with refusal_on(form):
            policy = adopt_weights(panel, form.cleaned_data["policy"], request.user)
            messages.success(request, _("The experts' weights are now part of this policy."))
            return redirect("policy", policy.pk)
    agreements = agreements_of(panel, answers_of(panel))
    warning = ""
    if missing := [a.level.title for a in agreements if not a.together.combined]:
        warning = _("These levels have no consistent judgement and are left out: %(levels)s.") % {
            "levels": listed(missing)
        }
    intro = _(
        "Today's consistent judgements are copied into a new version of the policy, in place of "
        "any weights that it has for this questionnaire. Campaigns that have opened do not change."
    )
    title = _("Adopt the weights")
    return _form_page(request, panel, form, title, intro=intro, warning=warning, submit=title)


@allow(Role.OFFICE)
@require_POST
def set_closed(request: SignedInRequest, panel_id: int, closed: bool) -> HttpResponse:
    panels.set_closed(get_object_or_404(Panel, pk=panel_id), closed, request.user)
    return redirect("panel", panel_id)


@allow(Role.OFFICE)
@require_POST
def delete_panel(request: SignedInRequest, panel_id: int) -> HttpResponse:
    with refusal_as_message(request):
        panels.delete_panel(get_object_or_404(Panel, pk=panel_id), request.user)
    return redirect("panels")
