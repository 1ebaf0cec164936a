from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from surveys.roster.access import public
from surveys.roster.models import Person, Role
from surveys.roster.sign_in.sessions import begin_session


@public
@require_POST
def sign_in_as(request: HttpRequest) -> HttpResponse:
    """One click, no password. The demo has one person whose ID is each role's name."""
    role = request.POST.get("role", "")
    if not settings.DEMO or role not in Role.values:
        raise Http404
    return begin_session(request, get_object_or_404(Person, number=role))
