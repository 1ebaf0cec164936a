"""Small independent checks of a roster. An error stops the import; a warning is only shown."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from surveys.base.prose import labelled
from surveys.base.sheets import Problems, fold
from surveys.roster.importing.matching import ListedSection
from surveys.roster.importing.roster import PersonMention, Roster
from surveys.roster.importing.stored import Stored, StoredPerson

LONGEST_TERM = 100


@dataclass
class Case:
    roster: Roster
    sections: list[ListedSection]
    stored: Stored
    problems: Problems

    def returning(self) -> Iterator[tuple[PersonMention, StoredPerson]]:
        for key, mentions in self.roster.people.items():
            if known := self.stored.people.get(key):
                yield from ((mention, known) for mention in mentions)

    def about(self, person: PersonMention, message: str, thing: str, warning: bool = False) -> None:
        value = f"{person.number} {person.name}".strip()
        person.place.report(
            self.problems, message, f"{person.role}_{thing}", value, warning=warning
        )

    def warn(self, section: ListedSection, message: str) -> None:
        section.mentions[0].place.report(
            self.problems, message, "section", str(section), warning=True
        )


def same_name(one: str, other: str) -> bool:
    return one == other or not one or not other or fold(one) == fold(other)


def texts_fit(case: Case) -> None:
    message = _("This can have up to %(limit)s characters.")
    if len(case.roster.term) > LONGEST_TERM:
        case.problems.add(message % {"limit": LONGEST_TERM}, values=case.roster.term)
    for section in case.roster.sections:
        for field, text, limit in (
            ("section", section.code, 200),
            ("course_code", section.course_code, 100),
            ("course_name", section.course_name, 200),
            ("course_type", section.course_type, 100),
            ("department", section.department, 200),
        ):
            if len(text) > limit:
                section.place.report(case.problems, message % {"limit": limit}, field, text)
    for mentions in case.roster.people.values():
        for person in mentions:
            for thing, text, limit in (
                ("id", person.number, 64),
                ("name", person.name, 200),
                ("department", person.department, 200),
                ("home_class", person.home_class, 100),
            ):
                if len(text) > limit:
                    case.about(person, message % {"limit": limit}, thing)


def one_name_per_id(case: Case) -> None:
    for mentions in case.roster.people.values():
        if len(mentions) > 1 and len({fold(one.name) for one in mentions if one.name}) > 1:
            for person in mentions:
                case.about(person, _("One ID has two different names."), "name")


def one_course_per_section(case: Case) -> None:
    messages = {
        "course_name": _("One section has two different course names."),
        "department": _(
            "One section has two different departments. If this column holds the students' own "
            "department, map it as that."
        ),
        "course_type": _("One section has several course types. The commonest is used."),
    }
    for section in case.sections:
        if len(section.mentions) == 1:
            continue
        for detail, message in messages.items():
            values = [(mention, getattr(mention, detail)) for mention in section.mentions]
            usual = fold(section.said(detail))
            for mention, value in values:
                if value and fold(value) != usual:
                    shown, harmless = labelled(section.code, value), detail == "course_type"
                    mention.place.report(case.problems, message, detail, shown, warning=harmless)


def ids_are_not_someone_elses(case: Case) -> None:
    """Student and staff numbers can collide, and one account would then serve two people."""
    for person, known in case.returning():
        has_role = getattr(known, f"is_{person.role}")
        if (known.runs_the_site or not has_role) and not same_name(person.name, known.name):
            message = _(
                "This ID already belongs to someone with another name. Correct the file or, if it "
                "is the same person, their name on the People page."
            )
            case.about(person, message, "id")


def ids_keep_their_zeros(case: Case) -> None:
    new = {k: ms[0] for k, ms in case.roster.people.items() if k not in case.stored.people}
    alike: dict[str, list[tuple[str, str]]] = defaultdict(list)
    everyone: dict[str, PersonMention | StoredPerson] = {**case.stored.people, **new}
    for key, one in everyone.items() if new else ():
        if key.isdecimal():
            alike[key.lstrip("0")].append((key, one.name))
    for key, person in new.items():
        others = alike.get(key.lstrip("0"), ())
        if any(other != key and same_name(name, person.name) for other, name in others):
            message = _(
                "The same person is listed with more or fewer leading zeros. A spreadsheet may "
                "have removed them: export the file again with the column formatted as text."
            )
            case.about(person, message, "id")


def new_people_have_names(case: Case) -> None:
    for key, mentions in case.roster.people.items():
        if key not in case.stored.people and not any(one.name for one in mentions):
            message = _("These people have no name, and will be shown by their ID.")
            case.about(mentions[0], message, "id", warning=True)


def accounts_need_no_attention(case: Case) -> None:
    for person, known in case.returning():
        if not known.is_active:
            message = _("These people's accounts are switched off, and stay off.")
            case.about(person, message, "id", warning=True)
        if known.runs_the_site and not getattr(known, f"is_{person.role}"):
            message = _(
                "These office members or administrators also become teachers or students. "
                "They keep their other roles."
            )
            case.about(person, message, "id", warning=True)


def sections_have_teachers(case: Case) -> None:
    for section in case.sections:
        if not section.teachers and not (
            section.stored and case.stored.teachings[section.stored.pk]
        ):
            message = _(
                "These sections have no teacher with a staff ID, so nobody is rated in them yet. "
                "Import the teaching list as well."
            )
            case.warn(section, message)


def co_teachers_share_students(case: Case) -> None:
    for section in case.sections:
        groups = [students for students in section.teachers.values() if students]
        if any(students != groups[0] for students in groups[1:]):
            message = _(
                "Teachers of one section are listed with different students. Every student will "
                "be asked about all of them; if they teach apart, give each group its own section."
            )
            case.warn(section, message)


def merged_teachers_are_rated(case: Case) -> None:
    listed = {section.stored.pk: section for section in case.sections if section.stored}
    for section in listed.values():
        if not section.stored or not (main := section.stored.merged_into_id):
            continue
        for key in section.teachers.keys() - (listed[main].teachers if main in listed else ()):
            pk = known.pk if (known := case.stored.people.get(key)) else 0
            own = case.stored.teachings[section.stored.pk].get(pk)
            if pk not in case.stored.teachings[main] and not (own and own.left_out):
                message = _(
                    "These sections are merged into another, which lacks one of their teachers. "
                    "Add the teacher there, or they will not be rated."
                )
                case.warn(section, message)


def term_is_not_over(case: Case) -> None:
    if case.stored.is_over:
        message = _("This term's campaigns have all closed. Check that the file is not an old one.")
        case.problems.add(message, values=case.roster.term, warning=True)


CHECKS = (
    term_is_not_over,
    texts_fit,
    one_name_per_id,
    one_course_per_section,
    ids_are_not_someone_elses,
    ids_keep_their_zeros,
    new_people_have_names,
    accounts_need_no_attention,
    sections_have_teachers,
    co_teachers_share_students,
    merged_teachers_are_rated,
)
