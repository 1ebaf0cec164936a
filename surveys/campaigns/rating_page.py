"""The page of a rating form, for students and named raters alike. It never loses their answers.

Rating views check sign-in and CSRF here, since middleware would throw the answers away.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.signing import BadSignature, Signer
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import CsrfViewMiddleware
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.campaigns.ballot_box import Ballot
from surveys.campaigns.casting import AlreadyAnswered, NotInvited
from surveys.campaigns.rating_form import RatingForm, blank_questions
from surveys.indicators.models import frozen_layout

_SALT = "rating form"


@dataclass(frozen=True)
class RatingPage:
    request: HttpRequest
    template: str
    questionnaire_id: int
    context: dict[str, Any]

    def posted(self) -> RatingForm:
        return RatingForm.from_post(frozen_layout(self.questionnaire_id), self.request.POST)

    def show(self, form: RatingForm | None = None, problem: str = "") -> HttpResponse:
        context = {
            **self.context,
            # Says which questions a posted form had. It names nobody and lets nobody rate.
            "ticket": Signer(salt=_SALT).sign(str(self.questionnaire_id)),
            "questions": form.render() if form else blank_questions(self.questionnaire_id),
            "problem": problem,
        }
        return render(self.request, self.template, context, status=422 if problem else 200)

    def submit(self, count: Callable[[Ballot], None], teacher: str) -> HttpResponse | None:
        """Have the posted ballot counted. If it is refused, the page again, still filled in."""
        request, form = self.request, self.posted()
        try:
            if not _passes_csrf(request):
                raise Refused(_("You signed in again. Check your answers, then submit once more."))
            count(form.ballot())
        except AlreadyAnswered as repeat:
            level, news = messages.INFO, str(repeat)
        except Refused as refusal:
            return self.show(form, str(refusal))
        else:
            thanks = _("Thank you. Your rating of %(teacher)s was counted.")
            level, news = messages.SUCCESS, thanks % {"teacher": teacher}
        # The tag tells the next page which draft to forget.
        messages.add_message(request, level, news, extra_tags=request.path)
        return None


def hand_back(request: HttpRequest) -> HttpResponse:
    """Show a visitor what they posted, and nothing about whose form it is or whether it is used.

    Signing in or out changes the CSRF cookie, so a later user of the browser who sends the
    same request again from its history gets nothing.
    """
    questionnaire_id = _posted_questionnaire(request)
    if questionnaire_id is None or not _passes_csrf(request):
        return redirect_to_login(request.path)
    page = RatingPage(request, "student/signed_out.html", questionnaire_id, {})
    response = page.show(page.posted())
    response.status_code = 403
    return response


def not_on_the_list(request: HttpRequest, list_route: str) -> HttpResponse:
    """404, unless the form was taken off the rater's list while they were filling it in."""
    if _posted_questionnaire(request) is None:
        raise Http404
    messages.warning(request, str(NotInvited()))
    return redirect(list_route)


def _posted_questionnaire(request: HttpRequest) -> int | None:
    try:
        return int(Signer(salt=_SALT).unsign(request.POST.get("ticket", "")))
    except BadSignature:
        return None


def _passes_csrf(request: HttpRequest) -> bool:
    def view(request: HttpRequest) -> HttpResponse:
        return HttpResponse()

    return CsrfViewMiddleware(view).process_view(request, view, (), {}) is None
