from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from surveys.base.errors import Refused
from surveys.base.forms import refusal_as_message
from surveys.base.paging import page_of, query_text, sorted_rows
from surveys.indicators import checking
from surveys.indicators.editor.actions import apply_action
from surveys.indicators.editor.draft import Draft
from surveys.indicators.models import Questionnaire
from surveys.indicators.presets import PRESETS
from surveys.indicators.questionnaires import (
    Outdated,
    copy_questionnaire,
    delete_questionnaire,
    latest_questionnaires,
    save_questionnaire,
    stamp_of,
    unused_name,
)
from surveys.indicators.scale_titles import scale_titles
from surveys.indicators.steps import move_on, typed
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Role
from surveys.roster.usage import unused


@allow(Role.OFFICE)
def questionnaire_list(request: SignedInRequest) -> HttpResponse:
    rows = latest_questionnaires().filter(name__icontains=query_text(request))
    rows = sorted_rows(request, rows, {"name": "name", "created": "created_at"})
    context = {"page": page_of(request, rows), "presets": PRESETS}
    return render(request, "office/questionnaires/list.html", context)


@allow(Role.OFFICE)
def questionnaire_page(request: SignedInRequest, questionnaire_id: int) -> HttpResponse:
    questionnaire = get_object_or_404(Questionnaire, pk=questionnaire_id)
    family = Questionnaire.objects.filter(family=questionnaire.family).defer("definition")
    campaigns = Count("choices__campaign", distinct=True)
    context = {
        "questionnaire": questionnaire,
        "draft": Draft.of(questionnaire.name, questionnaire.layout),
        "versions": list(family.annotate(campaigns=campaigns).order_by("-version")),
        "choices": questionnaire.choices.select_related("campaign").order_by("-campaign"),
        "is_unused": unused(family.filter(pk=questionnaire.pk)).exists(),
    }
    return render(request, "office/questionnaires/questionnaire.html", context)


@allow(Role.OFFICE)
@require_POST
def start_from_preset(request: SignedInRequest) -> HttpResponse:
    preset = PRESETS.get(request.POST.get("preset", ""))
    if preset is None:
        raise Http404
    name = unused_name(preset.name.pick(get_language()))
    return redirect("questionnaire", save_questionnaire(name, preset.layout, request.user).pk)


@allow(Role.OFFICE)
@require_POST
def copy(request: SignedInRequest, questionnaire_id: int) -> HttpResponse:
    original = get_object_or_404(Questionnaire, pk=questionnaire_id)
    return redirect("questionnaire-edit", copy_questionnaire(original, request.user).pk)


@allow(Role.OFFICE)
@require_POST
def delete(request: SignedInRequest, questionnaire_id: int) -> HttpResponse:
    with refusal_as_message(request):
        delete_questionnaire(get_object_or_404(Questionnaire, pk=questionnaire_id), request.user)
        messages.success(request, _("The questionnaire was deleted."))
        return redirect("questionnaires")
    return redirect("questionnaire", questionnaire_id)


@allow(Role.OFFICE)
def editor(request: SignedInRequest, questionnaire_id: int | None = None) -> HttpResponse:
    # If it was deleted meanwhile, what has been typed is saved as a new one.
    editing = Questionnaire.objects.filter(pk=questionnaire_id or 0).first()
    if request.method == "POST":
        return _take_step(request, editing)
    if questionnaire_id is None:
        return _editor_page(request, Draft.blank(), None, stamp="")
    if editing is None:
        raise Http404
    latest = latest_questionnaires().get(family=editing.family)
    if latest != editing:
        return redirect("questionnaire-edit", latest.pk)
    draft = Draft.of(editing.name, editing.layout)
    return _editor_page(request, draft, editing, stamp=stamp_of(editing))


def _take_step(request: SignedInRequest, editing: Questionnaire | None) -> HttpResponse:
    draft, action = Draft.from_post(request.POST), request.POST.get("action", "save")
    stamp = typed(request.POST, "stamp")
    try:
        if action == "save":
            saved = save_questionnaire(
                draft.name, draft.layout(), request.user, editing=editing, stamp=stamp
            )
        elif action == "save-apart":
            saved = save_questionnaire(unused_name(draft.name), draft.layout(), request.user)
        else:
            focus = apply_action(draft, action, request.POST.get("preset", ""))
            return _editor_page(request, draft, editing, stamp=stamp, focus=focus)
    except Refused as refusal:
        faults, outdated = str(refusal).splitlines(), isinstance(refusal, Outdated)
        return _editor_page(request, draft, editing, stamp=stamp, faults=faults, outdated=outdated)
    if editing and saved.version > editing.version:
        message = _("Saved as a new version. Campaigns that have the old one keep it.")
    else:
        message = _("The questionnaire was saved.")
    messages.success(request, message)
    return move_on(request, "questionnaire", saved.pk)


def _editor_page(
    request: SignedInRequest, draft: Draft, editing: Questionnaire | None, **state: object
) -> HttpResponse:
    context = {
        "draft": draft,
        "editing": editing,
        "wording_languages": ("en", "zh") if get_language() == "en" else ("zh", "en"),
        "scales": scale_titles(),
        "most_buttons": checking.MOST_BUTTONS,
        "most_prompts": checking.MOST_PROMPTS,
        "longest_wording": checking.LONGEST_WORDING,
        "longest_label": checking.LONGEST_LABEL,
        "deepest_group": checking.MOST_LEVELS - 1,
        **state,
    }
    return render(request, "office/questionnaires/editor.html", context)
