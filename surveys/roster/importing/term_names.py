"""Which term a roster is for."""

import re
from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from surveys.base.sheets import Problems, fold
from surveys.roster.importing.listing import Listing, Place, Positions

_NUMBERED = re.compile(r"(\d{4})[-–—~/](\d{4})(?:学年度?)?[-–—/]?第?([123一二三])(?:学期)?")
_DIGITS = str.maketrans("一二三", "123")


def term_name(year: str, term: str) -> str:
    """One spelling for 2026-2027 with 1, 2026-2027-1 and 2026-2027学年第一学期."""
    whole = term if fold(year) in fold(term) else f"{year} {term}".strip()
    if numbered := _NUMBERED.fullmatch(fold(whole)):
        return "-".join(numbered.groups()).translate(_DIGITS)
    return " ".join(whole.split())


def term_key(name: str) -> str:
    return fold(term_name("", name))


def choose_term(
    listings: Sequence[Listing], asked: str, problems: Problems
) -> tuple[str, list[Listing]]:
    """The term's name ("" if nothing says), and the listings without other terms' rows."""
    names: dict[str, str] = {}
    places: dict[str, list[Place]] = defaultdict(list)
    for listing in listings:
        for (year, term), positions in listing.grouped("year", "term").items():
            # A bare "1" would put next year's autumn into this year's.
            if term and len(name := term_name(year, term)) > 1:
                names.setdefault(term_key(name), name)
                places[term_key(name)].append(Place(listing, positions))
    wanted = term_key(asked)
    if len(names) > 1 and wanted not in names:
        message = _("The file covers several terms. Name the one to import.")
        problems.add(message, values=list(names.values()))
    elif len(names) > 1:
        others: dict[Listing, list[Positions]] = defaultdict(list)
        message = _("These rows belong to another term, and were skipped.")
        for key in sorted(names.keys() - {wanted}):
            for place in places[key]:
                place.report(problems, message, "term", names[key], warning=True)
                others[place.listing].append(place.positions)
        listings = [listing.without(others[listing]) for listing in listings]
    elif asked and names and wanted not in names:
        message = _("The file names another term. Its rows go into “%(term)s”, as you asked.")
        problems.add(message % {"term": asked}, values=list(names.values()), warning=True)
    return " ".join(asked.split()) or next(iter(names.values()), ""), list(listings)
