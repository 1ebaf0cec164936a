"""Which e-mail addresses an import may store. Whoever reads an address can sign in with it."""

from collections import defaultdict

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from surveys.roster.importing.checks import Case
from surveys.roster.importing.roster import PersonMention

LONGEST_ADDRESS = 254


def new_addresses(case: Case) -> dict[str, str]:
    """The addresses to store, by person key. A doubtful one gets a warning instead."""

    def skip(person: PersonMention, message: str) -> None:
        person.place.report(
            case.problems, message, f"{person.role}_email", person.email, warning=True
        )

    wanted: dict[str, PersonMention] = {}
    for key, mentions in case.roster.people.items():
        given = {person.email: person for person in mentions if person.email}
        known = case.stored.people.get(key)
        if known and known.email in given:
            continue
        for person in given.values():
            if len(given) > 1:
                skip(person, _("One person has two e-mail addresses, so neither is stored."))
            elif not _is_address(person.email):
                skip(person, _("This is not an e-mail address, so it is not stored."))
            elif known and known.runs_the_site:
                skip(person, _("An import never changes an office or administrator's address."))
            else:
                wanted[key] = person

    holders = defaultdict(set)
    for key, stored in case.stored.people.items():
        holders[stored.email].add(key)
    for key, person in wanted.items():
        holders[person.email].add(key)
    for person in wanted.values():
        if len(holders[person.email]) > 1:
            skip(person, _("Someone else has the same e-mail address, so it is not stored."))
    return {key: one.email for key, one in wanted.items() if len(holders[one.email]) == 1}


def _is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= LONGEST_ADDRESS
