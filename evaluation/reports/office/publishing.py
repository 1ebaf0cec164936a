"""The office's page for publishing a campaign."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from evaluation.reports import publishing
from evaluation.reports.comments.moderation import count_unmoderated
from evaluation.reports.formats import moment
from evaluation.reports.runs.differences import change_table
from evaluation.scoring.campaign_policy import LONGEST_REASON
from evaluation.scoring.models import Run, TeachingResult
from evaluation.scoring.runs import finished_runs, is_outdated
from surveys.base.forms import refusal_as_message, refusal_on
from surveys.base.outbox import can_send_mail
from surveys.base.paging import query_id
from surveys.campaigns.models import Campaign
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Person, Role
from surveys.roster.sign_in.reach import without_way_in

RUNS_OFFERED = 10
CHANGES_SHOWN = 50


class PublishForm(forms.Form):
    run = forms.TypedChoiceField(label=gettext_lazy("Run to publish"), coerce=int)
    reason = forms.CharField(
        label=gettext_lazy("Reason for the correction"),
        help_text=gettext_lazy("It is printed on every teacher's report, so name nobody."),
        max_length=LONGEST_REASON,
        widget=forms.Textarea({"rows": 3}),
    )
    visible_from = forms.DateTimeField(
        label=gettext_lazy("Teachers can read it from"),
        help_text=gettext_lazy(
            "Leave it empty to publish now. Choose a time after students' grades are in."
        ),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
    )
    appeal_days = forms.IntegerField(
        label=gettext_lazy("Days to appeal"),
        initial=publishing.APPEAL_DAYS,
        min_value=0,
        max_value=publishing.MOST_APPEAL_DAYS,
    )

    def __init__(self, data: Any, runs: list[Run], is_correction: bool) -> None:
        super().__init__(data)
        field = self.fields["run"]
        assert isinstance(field, forms.ChoiceField)
        # Of corrections, only the run whose changes of grade are on the page can be published.
        field.choices = [(run.pk, _describe(run)) for run in (runs[:1] if is_correction else runs)]
        if not is_correction:
            del self.fields["reason"]

    def clean_visible_from(self) -> Any:
        time = self.cleaned_data["visible_from"]
        # A mistyped year would otherwise publish at once, and for good.
        if time and time < timezone.now().replace(second=0, microsecond=0):
            raise forms.ValidationError(_("That time has passed. Leave it empty to publish now."))
        return time


def _describe(run: Run) -> str:
    return _("Run %(number)s, %(time)s, %(policy)s") % {
        "number": run.number,
        "time": moment(run.finished_at),
        "policy": run.policy_name or _("Standard rules"),
    }


@allow(Role.OFFICE)
def publish_page(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=campaign_id)
    publications = list(campaign.publications.select_related("run", "by"))
    # The run that a dashboard sends here comes first: it is the one chosen and summed up.
    asked = query_id(request, "run")
    unpublished = list(finished_runs(campaign).filter(publication=None))
    unpublished = sorted(unpublished, key=lambda run: run.pk != asked)[:RUNS_OFFERED]
    runs = [run for run in unpublished if not is_outdated(run)]
    form = PublishForm(request.POST or None, runs, bool(publications))
    if form.is_valid():
        options = dict(form.cleaned_data)
        with refusal_on(form):
            publishing.publish_run(
                campaign.runs.get(pk=options.pop("run")), request.user, **options
            )
            later = _("It will be published at the time you chose.")
            messages.success(request, later if options["visible_from"] else _("It is published."))
            return redirect("campaign-publish", campaign_id)
    now = timezone.now()
    visible = (each for each in publications if each.visible_from <= now)
    current = max(visible, key=lambda each: each.version, default=None)
    offered = TeachingResult.objects.filter(analysis__run__in=runs[:1])
    context = {
        "campaign": campaign,
        "publications": publications,
        "waiting": next((each for each in publications if each.visible_from > now), None),
        "current": current,
        "runs": runs,
        "is_another": asked is not None and asked not in (run.pk for run in runs),
        "is_outdated": bool(unpublished) and not runs,
        "counts": dict(offered.values_list("status").annotate(Count("pk"))),
        "form": form,
        "unmoderated": count_unmoderated(campaign),
        "can_mail": can_send_mail(),
    }
    if runs:
        teachers = Person.objects.filter(pk__in=offered.values("teacher"), is_active=True)
        context["locked_out"] = without_way_in(teachers).count()
    if current and runs:
        context |= _correction(runs[0])
    return render(request, "office/publishing/publish.html", context)


def _correction(run: Run) -> dict[str, Any]:
    changed = publishing.grades_changed_by(run)
    changes = change_table(changed[:CHANGES_SHOWN], is_correction=True)
    return {"changed": len(changed), "changes": changes}


@allow(Role.OFFICE)
@require_POST
def withdraw(request: SignedInRequest, campaign_id: int, publication_id: int) -> HttpResponse:
    campaign = get_object_or_404(Campaign, pk=campaign_id)
    publication = get_object_or_404(campaign.publications, pk=publication_id)
    with refusal_as_message(request):
        publishing.withdraw_publication(publication, request.user)
        messages.success(request, _("It is withdrawn. No teacher has seen it."))
    return redirect("campaign-publish", campaign_id)
