"""The menu, and what else the frame around every page needs."""

from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from evaluation.site.tags import address
from surveys.base.campus import campus
from surveys.base.prepared import run_prepared
from surveys.roster.models import Person, Role


class Entry(NamedTuple):
    label: str | Promise
    route: str
    roles: tuple[Role, ...]


# In order of importance, since a person's home page is the first entry that they can see.
MENU = (
    Entry(_("Overview"), "office-home", (Role.OFFICE,)),
    Entry(_("Roster"), "terms", (Role.OFFICE,)),
    Entry(_("Questionnaires"), "questionnaires", (Role.OFFICE,)),
    Entry(_("Campaigns"), "campaigns", (Role.OFFICE,)),
    Entry(_("Scoring"), "policies", (Role.OFFICE,)),
    Entry(_("My reports"), "my-reports", (Role.TEACHER,)),
    Entry(_("Results"), "dashboards", (Role.OFFICE, Role.HEAD)),
    Entry(_("Appeals"), "appeals", (Role.OFFICE,)),
    Entry(_("Response rates"), "response-rates", (Role.HEAD,)),
    Entry(_("Check the roster"), "sign-offs", (Role.HEAD,)),
    Entry(_("Rate my courses"), "my-invitations", (Role.STUDENT,)),
    Entry(_("My ratings"), "my-assignments", (Role.OBSERVER, Role.TEACHER)),
    Entry(_("People"), "people", (Role.OFFICE, Role.ADMIN)),
    Entry(_("System"), "jobs", (Role.OFFICE, Role.ADMIN)),
)
OPEN_PANEL = (
    "SELECT 1 FROM scoring_expert expert JOIN scoring_panel panel ON panel.id = expert.panel_id"
    " WHERE expert.person_id = %s AND NOT panel.closed LIMIT 1"
)


def menu_of(person: Person) -> list[tuple[str | Promise, str]]:
    menu = [(entry.label, address(entry.route)) for entry in MENU if person.has_role(*entry.roles)]
    # Not asked of those who are only students, whose pages must take a whole campus at once.
    if person.roles != [Role.STUDENT] and run_prepared(OPEN_PANEL, [person.pk]):
        menu.append((_("Expert weighting"), address("my-judgements")))
    return menu


def page_frame(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    person = user if isinstance(user, Person) else None
    return {
        "viewer": person,
        "campus": campus(),
        "is_demo": settings.DEMO,
        "menu": [
            (label, href, request.path.startswith(href))
            for label, href in (menu_of(person) if person else ())
        ],
    }
