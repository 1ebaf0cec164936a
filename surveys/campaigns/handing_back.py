"""Giving a rater their answers back when their sign-in ran out while they wrote.

Rating views check sign-in and CSRF themselves, since middleware would throw the answers away.
"""

from django.contrib.auth.views import redirect_to_login
from django.core.signing import BadSignature, Signer
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CsrfViewMiddleware
from django.shortcuts import render
from django.utils.translation import gettext as _

from surveys.base.errors import Refused
from surveys.campaigns.rating_form import RatingForm
from surveys.indicators.models import frozen_layout

_SALT = "rating form"


def ticket_for(questionnaire_id: int) -> str:
    """Says which questions a posted form had. It names nobody and lets nobody rate."""
    return Signer(salt=_SALT).sign(str(questionnaire_id))


def posted_questionnaire(request: HttpRequest) -> int | None:
    try:
        return int(Signer(salt=_SALT).unsign(request.POST.get("ticket", "")))
    except BadSignature:
        return None


def hand_back(request: HttpRequest) -> HttpResponse:
    """Show a visitor what they posted, and nothing about whose form it is or whether it is used.

    Signing in or out changes the CSRF cookie, so a later user of the browser who sends the
    same request again from its history gets nothing.
    """
    questionnaire_id = posted_questionnaire(request)
    if questionnaire_id is None or not _passes_csrf(request):
        return redirect_to_login(request.path)
    form = RatingForm.from_post(frozen_layout(questionnaire_id), request.POST)
    context = {"ticket": ticket_for(questionnaire_id), "questions": form.render()}
    return render(request, "student/signed_out.html", context, status=403)


def check_csrf(request: HttpRequest) -> None:
    if not _passes_csrf(request):
        raise Refused(_("You signed in again. Check your answers, then submit once more."))


def _passes_csrf(request: HttpRequest) -> bool:
    def view(request: HttpRequest) -> HttpResponse:
        return HttpResponse()

    return CsrfViewMiddleware(view).process_view(request, view, (), {}) is None
