from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from evaluation.site.navigation import menu_of
from surveys.roster.access import SignedInRequest, allow, public
from surveys.roster.models import Person


@allow()
def home(request: SignedInRequest) -> HttpResponse:
    menu = menu_of(request.user)
    return redirect(menu[0][1]) if menu else render(request, "shared/no_role.html")


@public
@require_POST
def switch_language(request: HttpRequest) -> HttpResponse:
    """Change the language of this browser's pages, and of the person's mail."""
    language = request.POST.get("language")
    if isinstance(request.user, Person) and language in dict(settings.LANGUAGES):
        Person.objects.filter(pk=request.user.pk).update(language=language)
    return set_language(request)
