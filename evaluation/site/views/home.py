from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from evaluation.site.navigation import menu_of
from surveys.campaigns.named_ratings import tasks_of
from surveys.roster.access import SignedInRequest, allow, public
from surveys.roster.models import Person


@allow()
def home(request: SignedInRequest) -> HttpResponse:
    """The first page of the person's menu, unless a teacher has ratings of their own to give."""
    person = request.user
    if person.is_teacher and not person.is_office:
        tasks = tasks_of(person, sealed=False)
        if any(task.is_open and not task.given for task in tasks):
            return redirect("my-assignments")
    menu = menu_of(person)
    return redirect(menu[0][1]) if menu else render(request, "shared/no_role.html")


@public
@require_POST
def switch_language(request: HttpRequest) -> HttpResponse:
    """Change the language of this browser's pages, and of the person's mail."""
    language = request.POST.get("language")
    if isinstance(request.user, Person) and language in dict(settings.LANGUAGES):
        Person.objects.filter(pk=request.user.pk).update(language=language)
    return set_language(request)
