"""Which mentions are the same section, and whether the term has it already."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.translation import gettext as _

from surveys.base.sheets import Problems, fold
from surveys.roster.importing.roster import SectionMention, together
from surveys.roster.models import Section


@dataclass(eq=False)
class ListedSection:
    code: str
    course_code: str
    stored: Section | None = None
    names: set[str] = field(default_factory=set)  # folded course names that it goes by
    mentions: list[SectionMention] = field(default_factory=list)

    def add(self, mention: SectionMention) -> None:
        self.mentions.append(mention)
        self.course_code = mention.course_code or self.course_code
        self.names.add(fold(mention.course_name))

    @cached_property
    def students(self) -> frozenset[str]:
        return together([mention.students for mention in self.mentions])

    @cached_property
    def teachers(self) -> dict[str, frozenset[str]]:
        """The students listed with each."""
        groups = defaultdict(list)
        for mention in self.mentions:
            for teacher, students in mention.teachers.items():
                groups[teacher].append(students)
        return {teacher: together(some) for teacher, some in groups.items()}

    def said(self, detail: str) -> str:
        """What most of its rows give for this detail."""
        if len(self.mentions) == 1:
            return str(getattr(self.mentions[0], detail))
        votes: Counter[str] = Counter()
        for mention in self.mentions:
            if value := getattr(mention, detail):
                votes[value] += len(mention.place.positions)
        return min(votes, key=lambda value: (-votes[value], value), default="")

    def __str__(self) -> str:
        name = self.said("course_name") or (self.stored and self.stored.course_name)
        return f"{name or self.course_code} ({self.code})".strip()


def code_key(code: str) -> str:
    """A spreadsheet turns section 01 into 1."""
    key = fold(code)
    return key.lstrip("0") if key.isdecimal() else key


def _is_serial(code: str) -> bool:
    """Codes such as 01, 101, A or Group 2 come again in every course; MA101-01 does not."""
    return sum(map(str.isdecimal, code.lstrip("0"))) < 4


class _Index:
    def __init__(self) -> None:
        self.by_code: dict[str, list[ListedSection]] = defaultdict(list)
        self.by_course: dict[tuple[str, str], ListedSection] = {}
        self.by_name: dict[tuple[str, str], list[ListedSection]] = defaultdict(list)

    def add(self, section: ListedSection) -> ListedSection:
        self.by_code[code_key(section.code)].append(section)
        self.refresh(section)
        return section

    def refresh(self, section: ListedSection) -> None:
        code = code_key(section.code)
        self.by_course[code, code_key(section.course_code)] = section
        for name in section.names:
            if section not in self.by_name[code, name]:
                self.by_name[code, name].append(section)

    def candidates(self, mention: SectionMention) -> list[ListedSection]:
        code, name = code_key(mention.code), fold(mention.course_name)
        course = code_key(mention.course_code or mention.course_name[:100])
        if course and (exact := self.by_course.get((code, course))):
            return [exact]
        if not course:
            return self.by_code[code]
        found = self.by_name[code, name] if name else []
        # A section that was imported without its course has its code for a name.
        nameless = self.by_name[code, fold(mention.code)]
        found = found or [one for one in nameless if not one.said("course_name")]
        if not found and not _is_serial(mention.code):
            # Within one file, another course name means another section; later, a new name.
            found = [one for one in self.by_code[code] if not (name and one.said("course_name"))]
        if mention.course_code:
            return [one for one in found if not one.course_code or fold(one.course_code) == name]
        return found


def match_sections(
    mentions: Sequence[SectionMention], stored: Sequence[Section], problems: Problems
) -> list[ListedSection]:
    """The sections that the mentions speak of, each once."""
    index = _Index()
    for one in stored:
        index.add(ListedSection(one.code, one.course_code, one, {fold(one.course_name)}))
    listed: dict[ListedSection, None] = {}
    # The fullest first, so that an enrolment list finds the sections of its teaching list.
    for mention in sorted(mentions, key=lambda m: (not m.course_code, not m.course_name)):
        found = index.candidates(mention)
        if len(found) > 1:
            message = _("Several courses have a section with this code. Add the course code.")
            mention.place.report(problems, message, "section", mention.code)
            continue
        section = found[0] if found else index.add(_new_section(mention, index))
        section.add(mention)
        index.refresh(section)
        listed[section] = None
    return list(listed)


def _new_section(mention: SectionMention, index: _Index) -> ListedSection:
    course_code = mention.course_code
    repeats = index.by_code[code_key(mention.code)] or _is_serial(mention.code)
    if repeats and not course_code:
        course_code = mention.course_name[:100]  # something must tell one 01 from the next
    return ListedSection(mention.code, course_code)
