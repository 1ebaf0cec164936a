"""The readiness checks that look at the term's roster."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from surveys.base.narrowing import among
from surveys.campaigns.findings import MOST_EXAMPLES, Finding
from surveys.campaigns.models import Campaign, Invitation
from surveys.roster.models import Department, Enrolment, Person, Section
from surveys.roster.rated import JoinedIds, rated_teachings
from surveys.roster.sign_in.reach import without_way_in


def check_roster(campaign: Campaign) -> Iterator[Finding]:
    taught = rated_teachings(campaign.term_id).values("section")
    enrolled = Enrolment.objects.filter(section=OuterRef("pk"), student__is_active=True)
    sections = Section.objects.filter(Exists(enrolled), term=campaign.term_id, left_out=False)
    if not taught.exists():
        message = _("The term has no teachings to rate. Import its roster first.")
        yield Finding(message, True, reverse("roster-import"))
    elif not any(
        sections.filter(**{f"{key}__in": taught}).exists() for key in ("pk", "merged_into")
    ):
        message = _("No student is enrolled in any section that is rated. Import the enrolments.")
        yield Finding(message, True, reverse("roster-import"))


def roster_warnings(campaign: Campaign) -> Iterator[Finding]:
    sections = Section.objects.filter(term=campaign.term_id, left_out=False)
    enrolments = Enrolment.objects.filter(among("section", sections))
    # Left as text: making objects of 400,000 ids would take longer than all the rest.
    listed = dict(enrolments.values_list("section").annotate(ids=JoinedIds("student")))
    taught: dict[int, int] = {}  # each rated section's department
    untaught: list[int] = []
    hosts: dict[int, int] = {}
    for section, host, department, is_left_out in sections.values_list(
        "pk", "merged_into", "department", "teachings__left_out"
    ):
        if host:
            hosts |= {section: host, host: host}
        elif is_left_out is None:
            untaught.append(section)
        elif not is_left_out:
            taught[section] = department
    sizes = _class_sizes(listed, enrolments, hosts)
    if not taught.keys().isdisjoint(sizes):  # otherwise `check_roster` has said it all
        yield from _check_sections(campaign, {pk: sizes[pk] for pk in taught}, untaught)
    yield from _check_people(campaign, ",".join(listed.values()))
    yield from _check_sign_offs(campaign, set(taught.values()))


def _class_sizes(
    listed: dict[int, str], enrolments: QuerySet[Enrolment], hosts: dict[int, int]
) -> Counter[int]:
    """Active students by section. `hosts` gives the main section of each that is in a merger."""
    sizes = Counter({section: ids.count(",") + 1 for section, ids in listed.items()})
    # Few students are inactive, so taking them away is quicker than looking up every student.
    sizes -= Counter(enrolments.filter(student__is_active=False).values_list("section", flat=True))
    # Only merged sections can list a student twice, and counting distinct students is slow.
    merged = enrolments.filter(section__in=hosts, student__is_active=True)
    pairs = {(hosts[pk], student) for pk, student in merged.values_list("section", "student")}
    return Counter({**sizes, **Counter(host for host, _student in pairs)})


def _check_sections(
    campaign: Campaign, sizes: dict[int, int], untaught: list[int]
) -> Iterator[Finding]:
    if ids := sorted(untaught):
        message = ngettext(
            "%(count)s section has no teacher, so it will not be rated.",
            "%(count)s sections have no teacher, so they will not be rated.",
            len(ids),
        )
        yield _about_sections(campaign, message, ids)
    if ids := sorted(pk for pk, size in sizes.items() if not size):
        message = ngettext(
            "%(count)s section has no students.", "%(count)s sections have no students.", len(ids)
        )
        yield _about_sections(campaign, message, ids)
    if ids := sorted(pk for pk, size in sizes.items() if 0 < size < campaign.threshold):
        message = ngettext(
            "%(count)s section has fewer than %(threshold)s students, so its results will be "
            "withheld. You can merge it with another or leave it out.",
            "%(count)s sections have fewer than %(threshold)s students, so their results will be "
            "withheld. You can merge them with others or leave them out.",
            len(ids),
        )
        yield _about_sections(campaign, message, ids)


def _about_sections(campaign: Campaign, message: str, ids: Sequence[int]) -> Finding:
    sections = Section.objects.filter(pk__in=ids[:MOST_EXAMPLES]).order_by("code")
    return Finding(
        message % {"count": len(ids), "threshold": campaign.threshold},
        url=reverse("term", args=[campaign.term_id]),
        examples=[(str(section), reverse("section", args=[section.pk])) for section in sections],
    )


def _check_people(campaign: Campaign, enrolled: str) -> Iterator[Finding]:
    people = without_way_in(Person.objects.filter(is_active=True))
    observers = people.filter(pk__in=campaign.assignments.values("rater"))
    students = np.fromiter(people.values_list("pk", flat=True), np.int64)
    students = np.sort(students[np.isin(students, np.fromstring(enrolled, np.int64, sep=","))])
    if len(students):
        examples = Person.objects.filter(pk__in=students[:MOST_EXAMPLES].tolist())
        yield _about_people(_locked_out(len(students)), list(examples))
    if count := observers.count():
        message = ngettext(
            "%(count)s supervisor or peer has no way to sign in.",
            "%(count)s supervisors or peers have no way to sign in.",
            count,
        )
        yield _about_people(message % {"count": count}, list(observers[:MOST_EXAMPLES]))


def sign_in_warning(campaign: Campaign) -> str:
    """For an open campaign. It names nobody, which would show who has something left."""
    unused = Invitation.objects.filter(
        among("box", campaign.boxes.all()), student=OuterRef("pk"), state=Invitation.State.OPEN
    )
    count = without_way_in(Person.objects.filter(Exists(unused), is_active=True)).count()
    return _locked_out(count) if count else ""


def _locked_out(count: int) -> str:
    return ngettext(
        "%(count)s student has no way to sign in. You can print a sign-in code.",
        "%(count)s students have no way to sign in. You can print sign-in codes.",
        count,
    ) % {"count": count}


def _about_people(message: str, people: Sequence[Person]) -> Finding:
    examples = [(str(person), reverse("person", args=[person.pk])) for person in people]
    return Finding(message, url=reverse("codes"), examples=examples)


def _check_sign_offs(campaign: Campaign, rated: set[int]) -> Iterator[Finding]:
    waiting = Department.objects.filter(pk__in=rated).exclude(sign_offs__term=campaign.term_id)
    if departments := list(waiting):
        message = ngettext(
            "%(count)s department has not signed off its list.",
            "%(count)s departments have not signed off their lists.",
            len(departments),
        )
        yield Finding(
            message % {"count": len(departments)},
            url=reverse("term-sign-offs", args=[campaign.term_id]),
            examples=[(department.name, "") for department in departments[:MOST_EXAMPLES]],
        )
