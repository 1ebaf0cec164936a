"""The office's pages for answering appeals."""

from django import forms
from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evaluation.reports.appeals import answer_appeal, appeals_to_answer, corrected_report_id
from evaluation.reports.models import Appeal
from evaluation.reports.replies import LONGEST_TEXT
from surveys.base.forms import refusal_as_message
from surveys.base.paging import page_of, query_text, sorted_rows
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Person, Role

COLUMNS = {"made": "made_at", "teacher": "result__teacher__name"}


class AnswerForm(forms.Form):
    decision = forms.ChoiceField(
        label=gettext_lazy("Decision"),
        choices=[(s.value, s.label) for s in (Appeal.State.UPHELD, Appeal.State.REJECTED)],
        widget=forms.RadioSelect,
    )
    answer = forms.CharField(
        label=gettext_lazy("Answer to the teacher"),
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 6}),
    )


def _appeals(person: Person) -> QuerySet[Appeal]:
    return (
        appeals_to_answer(person)
        .select_related("result__teacher", "result__teaching__section")
        .select_related("result__analysis__run__campaign")
        .defer("result__detail", "result__analysis__account", "result__analysis__trained")
    )


@allow(Role.OFFICE)
def appeal_list(request: SignedInRequest) -> HttpResponse:
    state = query_text(request, "state") if "state" in request.GET else Appeal.State.WAITING
    appeals = _appeals(request.user).filter(**({"state": state} if state else {}))
    if word := query_text(request):
        appeals = appeals.filter(
            Q(result__teacher__name__icontains=word)
            | Q(result__teaching__section__course_name__icontains=word)
            | Q(result__analysis__run__campaign__name__icontains=word)
        )
    page = page_of(request, sorted_rows(request, appeals, COLUMNS))
    context = {"page": page, "states": Appeal.State.choices}
    return render(request, "office/appeals/list.html", context)


@allow(Role.OFFICE)
def appeal_page(request: SignedInRequest, appeal_id: int) -> HttpResponse:
    appeal = get_object_or_404(_appeals(request.user), pk=appeal_id)
    form = AnswerForm(request.POST or None)
    if form.is_valid():
        upheld = form.cleaned_data["decision"] == Appeal.State.UPHELD
        with refusal_as_message(request):
            answer_appeal(appeal, form.cleaned_data["answer"], request.user, upheld=upheld)
            messages.success(request, _("The teacher can now read your answer."))
            # An upheld appeal's page has the steps to a correction.
            return redirect("appeal", appeal_id) if upheld else redirect("appeals")
    context = {
        "appeal": appeal,
        "result": appeal.result,
        "campaign": appeal.result.analysis.run.campaign,
        "corrected": corrected_report_id(appeal),
        "form": form,
    }
    return render(request, "office/appeals/appeal.html", context)
