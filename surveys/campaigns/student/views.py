"""The student's list and rating form."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from surveys.base.errors import Refused
from surveys.campaigns.casting import (
    AlreadyAnswered,
    NotInvited,
    cast_ballot,
    decline_invitation,
    restore_invitation,
)
from surveys.campaigns.handing_back import check_csrf, hand_back, posted_questionnaire, ticket_for
from surveys.campaigns.models import Invitation
from surveys.campaigns.rating_form import RatingForm, blank_questions
from surveys.campaigns.student.invitations import invitations_of
from surveys.campaigns.student.sheet import Sheet, find_sheet, left_to_rate
from surveys.campaigns.windows import is_over, is_within
from surveys.indicators.models import frozen_layout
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


@public  # sign-in and CSRF are checked here: see `handing_back`
@csrf_exempt
@sensitive_post_parameters()
def rate(request: HttpRequest, invitation_id: int) -> HttpResponse:
    if not request.user.is_authenticated:
        return hand_back(request)
    sheet = find_sheet(invitation_id)
    if sheet is None or sheet.student_id != request.user.pk:
        if posted_questionnaire(request) is None:
            raise Http404
        # The roster changed while the form was being filled in.
        messages.warning(request, str(NotInvited()))
        return redirect("my-invitations")
    if request.method == "POST":
        return _submit(request, sheet)
    if sheet.state == Invitation.State.OPEN and sheet.is_taking_ballots:
        return _form_page(request, sheet)
    if sheet.state == Invitation.State.OPEN:
        messages.info(request, _("This evaluation is not open."))
    return redirect("my-invitations")


def _submit(request: HttpRequest, sheet: Sheet) -> HttpResponse:
    form = RatingForm.from_post(frozen_layout(sheet.questionnaire_id), request.POST)
    try:
        check_csrf(request)
        cast_ballot(sheet.invitation_id, sheet.student_id, form.ballot())
    except AlreadyAnswered as repeat:
        messages.info(request, str(repeat), extra_tags=request.path)
    except Refused as refusal:
        return _form_page(request, sheet, form, str(refusal))
    else:
        messages.success(
            request,
            _("Thank you. Your rating of %(teacher)s was counted.") % {"teacher": sheet.teacher},
            extra_tags=request.path,  # tells the next page which draft to forget
        )
    return _on_to_next(sheet.student_id)


def _on_to_next(student_id: int) -> HttpResponse:
    left = left_to_rate(student_id)
    return redirect("rate", left[0]) if left else redirect("my-invitations")


def _form_page(
    request: HttpRequest, sheet: Sheet, form: RatingForm | None = None, problem: str = ""
) -> HttpResponse:
    context = {
        "sheet": sheet,
        "ticket": ticket_for(sheet.questionnaire_id),
        "questions": form.render() if form else blank_questions(sheet.questionnaire_id),
        "problem": problem,
    }
    return render(request, "student/rate.html", context, status=422 if problem else 200)


@allow()
@require_POST
def decline(request: SignedInRequest, invitation_id: int) -> HttpResponse:
    invitation = get_object_or_404(invitations_of(request.user), pk=invitation_id)
    try:
        decline_invitation(invitation)
    except Refused as refusal:
        messages.error(request, str(refusal))
    else:
        messages.success(
            request,
            _("Noted: %(teacher)s did not teach you. You can undo this on your list.")
            % {"teacher": invitation.box.teaching.teacher},
        )
    return _on_to_next(request.user.pk)


@allow()
@require_POST
def restore(request: SignedInRequest, invitation_id: int) -> HttpResponse:
    invitation = get_object_or_404(invitations_of(request.user), pk=invitation_id)
    try:
        restore_invitation(invitation)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("my-invitations")
    return redirect("rate", invitation_id)


@public
def privacy(request: HttpRequest) -> HttpResponse:
    return render(request, "student/privacy.html")
