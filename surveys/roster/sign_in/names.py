"""Finding people by the ID or e-mail address that they type."""

import unicodedata

from django.db.models import QuerySet, Value
from django.db.models.functions import Upper

from surveys.roster.models import Person

MAX_SHARING_AN_ADDRESS = 3


def tidy(text: str) -> str:
    """Without full-width forms, invisible characters or stray spaces."""
    words = " ".join(unicodedata.normalize("NFKC", text).split())
    return "".join(filter(str.isprintable, words)).strip()


def squeeze(text: str) -> str:
    """One spelling for all that `people_known_as` takes for the same name."""
    return tidy(text).replace(" ", "").upper().lower()


def people_numbered(*numbers: str) -> QuerySet[Person]:
    """Compared as the unique index on IDs compares them, so that the index is used."""
    wanted = [Upper(Value(number)) for number in numbers]
    return Person.objects.alias(upper=Upper("number")).filter(upper__in=wanted)


def people_known_as(typed: str) -> list[Person]:
    """Active people with this ID or address. A tutor may be on the roster twice with one."""
    name = tidy(typed)
    joined = name.replace(" ", "")
    people = people_numbered(name, joined)
    if "@" in joined:
        people |= Person.objects.filter(email=joined.lower())
    return list(people.filter(is_active=True).order_by("pk")[:MAX_SHARING_AN_ADDRESS])
