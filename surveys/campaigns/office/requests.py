"""Reading what the office's campaign pages ask for."""

from django.db.models import Q
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from surveys.base.paging import is_id, query_id, query_text
from surveys.campaigns.models import Campaign
from surveys.roster.access import departments_under

SECTION_WORDS = ("code", "course_code", "course_name")
PERSON_WORDS = ("name", "number")


def held_campaign(campaign_id: int) -> Campaign:
    """One that is held here, as opposed to imported."""
    return get_object_or_404(Campaign, pk=campaign_id, fingerprint=None)


def matching(request: HttpRequest, *fields: str) -> Q:
    """Every word of the search is in one of these fields."""
    found = Q()
    for word in query_text(request).split()[:5]:
        found &= Q(*((f"{field}__icontains", word) for field in fields), _connector=Q.OR)
    return found


def teaching_words(path: str = "") -> list[str]:
    return [
        *(f"{path}section__{field}" for field in SECTION_WORDS),
        *(f"{path}teacher__{field}" for field in PERSON_WORDS),
    ]


def in_department(request: HttpRequest, field: str) -> Q:
    """The department that was asked for, or one under it."""
    department = query_id(request, "department")
    return Q(**{f"{field}__in": departments_under({department})}) if department else Q()


def ticked(request: HttpRequest, name: str) -> list[int]:
    return [int(pk) for pk in request.POST.getlist(name) if is_id(pk)]
