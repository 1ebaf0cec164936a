"""The list of policies, one policy, and its editors."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from evaluation.scoring.campaign_policy import default_policy, make_default
from evaluation.scoring.describing import describe_policy, describe_specifics, policy_title
from evaluation.scoring.models import Policy
from evaluation.scoring.pages.policy_forms import PolicyForm, SpecificsForm
from evaluation.scoring.policies import (
    create_policy,
    latest_policies,
    revise_policy,
    set_questionnaire_rules,
)
from surveys.base.forms import refusal_on
from surveys.base.paging import page_of, query_id, query_text
from surveys.indicators.models import Questionnaire
from surveys.indicators.questionnaires import latest_questionnaires
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role

EDITOR = "office/scoring/policy_form.html"


@allow(Role.OFFICE)
def policy_list(request: SignedInRequest) -> HttpResponse:
    policies = latest_policies().filter(name__icontains=query_text(request)).defer("specifics")
    context = {
        "page": page_of(request, policies),
        "default": default_policy(timezone.now()),
        "standard": describe_policy(None),
    }
    return render(request, "office/scoring/policies.html", context)


@allow(Role.OFFICE)
def policy_page(request: SignedInRequest, policy_id: int) -> HttpResponse:
    policy = get_object_or_404(Policy, pk=policy_id)
    if chosen := query_id(request, "questionnaire"):
        return redirect("policy-questionnaire", policy.pk, chosen)
    versions = list(Policy.objects.filter(family=policy.family).order_by("-version"))
    questionnaires = list(latest_questionnaires())
    context = {
        "policy": policy,
        "versions": versions,
        "is_latest": policy == versions[0],
        "is_default": policy == default_policy(timezone.now()),
        "rules": describe_policy(policy),
        "questionnaires": questionnaires,
        "specifics": [
            (q, describe_specifics(policy, q))
            for q in questionnaires
            if str(q.family) in policy.specifics
        ],
    }
    return render(request, "office/scoring/policy.html", context)


@allow(Role.OFFICE)
def new_policy(request: SignedInRequest) -> HttpResponse:
    source = Policy.objects.filter(pk=query_id(request, "copy") or 0).first()
    form = PolicyForm(request.POST or None, source)
    if form.is_valid():
        with refusal_on(form):
            name, specifics = form.cleaned_data["name"], source.specifics if source else None
            policy = create_policy(name, form.rules(), request.user, specifics)
            return redirect("policy", policy.pk)
    return render(request, EDITOR, {"form": form, "title": _("New policy")})


@allow(Role.OFFICE)
def edit_policy(request: SignedInRequest, policy_id: int) -> HttpResponse:
    policy = get_object_or_404(Policy, pk=policy_id)
    form = PolicyForm(request.POST or None, policy, policy.name)
    if form.is_valid():
        with refusal_on(form):
            revised = revise_policy(policy, form.cleaned_data["name"], form.rules(), request.user)
            return redirect("policy", revised.pk)
    return render(request, EDITOR, {"form": form, "policy": policy, "title": _("Edit the rules")})


@allow(Role.OFFICE)
def edit_specifics(request: SignedInRequest, policy_id: int, questionnaire_id: int) -> HttpResponse:
    policy = get_object_or_404(Policy, pk=policy_id)
    questionnaire = get_object_or_404(Questionnaire, pk=questionnaire_id)
    form = SpecificsForm(request.POST or None, policy, questionnaire)
    if form.is_valid():
        with refusal_on(form):
            revised = set_questionnaire_rules(
                policy, questionnaire, request.user, **form.specifics()
            )
            return redirect("policy", revised.pk)
    title = _("Rules for %(questionnaire)s") % {"questionnaire": questionnaire.name}
    return render(request, EDITOR, {"form": form, "policy": policy, "title": title})


@allow(Role.OFFICE)
@require_POST
def set_default(request: SignedInRequest, policy_id: int | None = None) -> HttpResponse:
    policy = None if policy_id is None else get_object_or_404(Policy, pk=policy_id)
    make_default(policy, request.user)
    said = _("“%(policy)s” is now the default for campaigns that have not opened yet.")
    messages.success(request, said % {"policy": policy_title(policy)})
    return redirect("policies")
