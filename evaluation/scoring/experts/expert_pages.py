"""The expert's side, reached by signing in or through a private link."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _

from evaluation.scoring.experts.forms import STRENGTHS, posted_choices, to_choices, to_ratio
from evaluation.scoring.experts.judging import assessments_of, save_judgements
from evaluation.scoring.experts.levels import levels_asked
from evaluation.scoring.experts.panels import expert_with_link
from evaluation.scoring.models import Expert
from surveys.base.errors import Refused
from surveys.roster.access import SignedInRequest, allow, public


@allow()
def my_judgements(request: SignedInRequest) -> HttpResponse:
    seats = request.user.expertise.select_related("panel").prefetch_related("comparisons")
    rows = [
        (seat, all(given.counts for given in assessments_of(seat, levels_asked(seat.panel))))
        for seat in seats.order_by("panel__closed", "-pk")
    ]
    return render(request, "expert/panels.html", {"rows": rows})


@allow()
def judgements(request: SignedInRequest, expert_id: int, number: int = 0) -> HttpResponse:
    expert = get_object_or_404(request.user.expertise.select_related("panel"), pk=expert_id)
    return _page(request, expert, reverse("judgements", args=[expert.pk]), number)


@public
def guest_judgements(request: HttpRequest, secret: str, number: int = 0) -> HttpResponse:
    if not (expert := expert_with_link(secret)):
        return render(request, "expert/expired.html", status=404)
    return _page(request, expert, reverse("guest-judgements", args=[secret]), number)


def _page(request: HttpRequest, expert: Expert, home: str, number: int) -> HttpResponse:
    """The list of levels or, counting from 1, one of them."""
    assessments = assessments_of(expert, levels_asked(expert.panel))
    context = {"expert": expert, "panel": expert.panel, "home": home}
    if not number:
        unfinished = next((n for n, given in enumerate(assessments, 1) if not given.counts), None)
        levels = {"assessments": assessments, "unfinished": unfinished}
        return render(request, "expert/levels.html", context | levels)
    if number > len(assessments):
        raise Http404
    assessment = assessments[number - 1]
    level, choices = assessment.level, to_choices(assessment.ratios)
    is_htmx = "HX-Request" in request.headers

    if request.method == "POST":
        choices = posted_choices(level, request.POST)
        ratios = [to_ratio(choice) for choice in choices]
        try:
            assessment = save_judgements(expert, level.code, ratios)
            if "accept" in request.POST and (worst := assessment.suggestion):
                ratios[assessment.place_of(worst)] = worst.suggested
                save_judgements(expert, level.code, ratios)
                return redirect(f"{request.path}#verdict")
        except Refused as refusal:
            messages.error(request, str(refusal))
            return HttpResponse(headers={"HX-Redirect": home}) if is_htmx else redirect(home)
        if assessment.counts and not is_htmx:
            messages.success(request, _("Saved. These judgements are consistent and will count."))
            return redirect(home)

    more = {
        "assessment": assessment,
        "advice": assessment.advice(),
        "weights": list(zip(level.names, assessment.judgement.weights.tolist(), strict=True)),
        "strengths": STRENGTHS,
        "pairs": [
            (level.names[i], level.names[j], *choice, to_ratio(choice) is None)
            for (i, j), choice in zip(level.pairs, choices, strict=True)
        ],
    }
    return render(request, f"expert/{'feedback' if is_htmx else 'compare'}.html", context | more)
