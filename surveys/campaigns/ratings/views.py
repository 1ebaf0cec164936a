"""The import page. The file may pair names with answers, so it is read and then forgotten."""

import hashlib
from typing import Any

from django.contrib import messages
from django.db.models import Sum
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters

from surveys.base.errors import Refused
from surveys.base.forms import delete_page
from surveys.base.prose import labelled
from surveys.base.sheets import UPLOAD_LIMITS, Problem
from surveys.campaigns.ratings.batch import Batch, read_batch
from surveys.campaigns.ratings.forms import DestinationForm
from surveys.campaigns.ratings.importing import delete_import, imported_campaigns, plan_ratings
from surveys.campaigns.ratings.jobs import start_import
from surveys.campaigns.ratings.mapper import mapper_for, role_titles
from surveys.campaigns.ratings.repeats import OppositeReading
from surveys.campaigns.ratings.upload import problems_of, read_upload
from surveys.indicators.models import Questionnaire
from surveys.indicators.scale_titles import scale_titles
from surveys.indicators.steps import move_on
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Department, Role, Term

TEACHINGS_SHOWN = 15


@allow(Role.OFFICE)
@sensitive_post_parameters()
def import_page(request: SignedInRequest) -> HttpResponse:
    form = DestinationForm(request.POST if request.method == "POST" else None)
    context: dict[str, Any] = {"form": form}
    if form.is_bound:
        try:
            batch = _preview(request, form, context)
        except Refused as refusal:
            context["problems"] = problems_of(refusal)
            context["is_opposite"] = isinstance(refusal, OppositeReading)
        else:
            # Only what has been previewed is imported.
            if batch and request.POST.get("import") == context["seen"]:
                context["mapper"].remember()
                return move_on(request, "job", start_import(batch, request.user).pk)
    context |= {
        "roles": role_titles().items(),
        "scales": scale_titles(),
        "questionnaires": Questionnaire.objects.defer("definition"),
        "terms": Term.objects.all(),
        "departments": Department.objects.all(),
        "megabytes": UPLOAD_LIMITS.file_bytes >> 20,
        "earlier": imported_campaigns()
        .select_related("term")
        .annotate(ballots=Sum("boxes__imported"))
        .order_by("-pk")[:20],
    }
    return render(request, "office/ratings/import.html", context)


def _preview(
    request: SignedInRequest, form: DestinationForm, context: dict[str, Any]
) -> Batch | None:
    """Add to `context` step by step, so that a refusal leaves all that came before it on show."""
    upload = read_upload(request)
    mapper = mapper_for(upload, request.POST)
    context |= {"upload": upload, "mapper": mapper, "answers": mapper.answers()}
    if not form.is_valid():
        context["problems"] = [
            Problem(labelled(field.label, error)) for field in form for error in field.errors
        ]
        return None
    batch = read_batch(upload.table, mapper.mapping(), form.destination(), mapper.questionnaire)
    plan = plan_ratings(batch)
    layout = batch.layout
    shown = f"{batch.fingerprint} {plan.counts} {plan.matches.term} {mapper.target}"
    context |= {
        "plan": plan,
        "seen": hashlib.sha256(shown.encode()).hexdigest(),
        "teachings": plan.boxes[:TEACHINGS_SHOWN],
        "questions": list(zip(batch.mapping.rated, layout.questions, strict=True)),
    }
    return batch


@allow(Role.OFFICE)
def delete(request: SignedInRequest, campaign_id: int) -> HttpResponse:
    campaign = get_object_or_404(imported_campaigns(), pk=campaign_id)
    back = reverse("ratings-import")

    def act() -> str:
        delete_import(campaign, request.user)
        messages.success(request, _("The imported ratings were deleted."))
        return back

    warning = _(
        "The campaign's ballots and comments will be deleted. This cannot be undone, except by "
        "importing the file again. Its term, sections and questionnaire stay, and so do teachers "
        "who have a real ID."
    )
    return delete_page(request, campaign, act, warning=warning, back=back)
