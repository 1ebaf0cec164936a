"""The student's list and rating form."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from surveys.base.forms import refusal_as_message
from surveys.campaigns.casting import (
    NotTakingBallots,
    cast_ballot,
    decline_invitation,
    restore_invitation,
)
from surveys.campaigns.models import Invitation
from surveys.campaigns.rating_page import RatingPage, hand_back, not_on_the_list
from surveys.campaigns.student.invitations import invitations_of
from surveys.campaigns.student.sheet import find_sheet, left_to_rate
from surveys.campaigns.windows import is_over, is_within
from surveys.roster.access import SignedInRequest, allow, public


@allow()
def my_invitations(request: SignedInRequest) -> HttpResponse:
    groups: dict[str, list[Invitation]] = {
        name: [] for name in ("to_do", "later", "missed", "used", "declined")
    }
    for invitation in invitations_of(request.user):
        groups[_standing(invitation)].append(invitation)
    total = len(groups["to_do"]) + len(groups["used"])
    return render(request, "student/list.html", {**groups, "total": total})


def _standing(invitation: Invitation) -> str:
    box = invitation.box
    if invitation.state != Invitation.State.OPEN:
        return invitation.state
    if is_over(box.closes_at):
        return "missed"
    return "to_do" if is_within(box.opens_at, box.closes_at) else "later"


@public  # sign-in and CSRF are checked here: see `rating_page`
@csrf_exempt
@sensitive_post_parameters()
def rate(request: HttpRequest, invitation_id: int) -> HttpResponse:
    if not request.user.is_authenticated:
        return hand_back(request)
    sheet = find_sheet(invitation_id)
    if sheet is None or sheet.student_id != request.user.pk:
        return not_on_the_list(request, "my-invitations")
    page = RatingPage(request, "student/rate.html", sheet.questionnaire_id, {"sheet": sheet})
    if request.method == "POST":
        refused = page.submit(partial(cast_ballot, invitation_id, sheet.student_id), sheet.teacher)
        if refused and not sheet.is_taking_ballots:  # the browser keeps its draft, for a reopening
            messages.error(request, str(NotTakingBallots()))
            return redirect("my-invitations")
        return refused or _on_to_next(sheet.student_id)
    if sheet.state == Invitation.State.OPEN:
        if sheet.is_taking_ballots:
            return page.show()
        messages.info(request, _("This evaluation is not open."))
    return redirect("my-invitations")


def _on_to_next(student_id: int) -> HttpResponse:
    left = left_to_rate(student_id)
    return redirect("rate", left[0]) if left else redirect("my-invitations")


@allow()
@require_POST
def decline(request: SignedInRequest, invitation_id: int) -> HttpResponse:
    invitation = get_object_or_404(invitations_of(request.user), pk=invitation_id)
    with refusal_as_message(request):
        decline_invitation(invitation)
        noted = _("Noted: %(teacher)s did not teach you. You can undo this on your list.")
        messages.success(request, noted % {"teacher": invitation.box.teaching.teacher})
    return _on_to_next(request.user.pk)


@allow()
@require_POST
def restore(request: SignedInRequest, invitation_id: int) -> HttpResponse:
    with refusal_as_message(request):
        restore_invitation(get_object_or_404(invitations_of(request.user), pk=invitation_id))
        return redirect("rate", invitation_id)
    return redirect("my-invitations")


@public
def privacy(request: HttpRequest) -> HttpResponse:
    return render(request, "student/privacy.html")
