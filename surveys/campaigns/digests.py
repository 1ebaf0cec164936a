"""One message per person, listing what they still have to rate."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db.models import Q
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from surveys.base.campus import campus
from surveys.base.models import Mail
from surveys.campaigns.models import Campaign, Invitation
from surveys.campaigns.named_ratings import named_deadline, ratings_left
from surveys.campaigns.windows import taking_ballots
from surveys.roster.models import Person


@dataclass
class ToDo:
    """Box ids by the id of the person who has yet to rate them."""

    ballots: dict[int, list[int]] = field(default_factory=dict)
    named: dict[int, list[int]] = field(default_factory=dict)


def left_to_do(campaign: Campaign, concerning: Q, with_named: bool) -> ToDo:
    """All that is left for each student who has something left in a box that is `concerning`."""
    boxes = campaign.boxes.filter(taking_ballots())
    wanted = set(boxes.filter(concerning).values_list("pk", flat=True))
    unused = Invitation.objects.filter(box__in=boxes, state=Invitation.State.OPEN)
    by_student = _by_person(unused.values_list("student_id", "box_id") if wanted else ())
    return ToDo(
        {student: left for student, left in by_student.items() if not wanted.isdisjoint(left)},
        _by_person(ratings_left(campaign)) if with_named else {},
    )


def _by_person(pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    boxes = defaultdict(list)
    for person, box in pairs:
        boxes[person].append(box)
    return boxes


def write_digests(campaign: Campaign, to_do: ToDo, key: str, is_reminder: bool) -> Iterator[Mail]:
    """`key` names the round: the outbox takes one message per person with it."""
    people = Person.objects.filter(is_active=True).exclude(email="")
    recipients = to_do.ballots.keys() | to_do.named.keys()
    boxes = campaign.boxes.all()
    if len(recipients) == 1:  # as when a supervisor is assigned, inside a request
        people = people.filter(pk__in=recipients)
        boxes = boxes.filter(pk__in=chain(*to_do.ballots.values(), *to_do.named.values()))
    wordings: dict[str, _Wording] = {}
    lines = _lines(boxes.values_list(*_LINE_FIELDS))
    usual = campus().language
    for pk, name, email, language in people.values_list("pk", "name", "email", "language"):
        if pk not in recipients:
            continue
        language = language or usual
        if language not in wordings:
            with translation.override(language):
                wordings[language] = _Wording(campaign, is_reminder)
        wording = wordings[language]
        yield Mail(
            to=email,
            subject=wording.subject,
            body=wording.body(
                name,
                [lines[box] for box in to_do.ballots.get(pk, ()) if box in lines],
                [lines[box] for box in to_do.named.get(pk, ()) if box in lines],
            ),
            key=f"{campaign.mail_key}{key}:{pk}",
        )


_LINE_FIELDS = ("pk", "closes_at", "teaching__section__course_name", "teaching__teacher__name")
_Line = tuple[datetime, str]


def _lines(rows: Iterable[tuple[int, datetime, str, str]]) -> dict[int, _Line]:
    return {
        pk: (closes_at, _one_line(f"- {course} · {teacher}"))
        for pk, closes_at, course, teacher in rows
    }


def _one_line(text: str) -> str:
    return " ".join(text.split())


class _Wording:
    """The sentences in one language. They are translated once, not once per message."""

    def __init__(self, campaign: Campaign, is_reminder: bool) -> None:
        self.campaign = campaign
        self.zone = ZoneInfo(campus().time_zone)
        # The subject shows in the outbox and on lock screens, so it names no course.
        subject = _("Reminder: %(campaign)s") if is_reminder else _("Invitation: %(campaign)s")
        self.subject = _one_line(subject % {"campaign": campaign.name})
        self.greeting = _("Dear %(name)s,")
        self.until = _("Until %(time)s (%(zone)s):")
        self.ask_for_ballots = _(
            "Please rate these courses. Each takes about two minutes, and nobody can tell "
            "which answers are yours."
        )
        self.ask_for_named = _("Please give your named rating of these teachings.")
        self.ballots_link = settings.SITE_URL + reverse("my-invitations")
        self.named_link = settings.SITE_URL + reverse("my-assignments")
        self.signature = f"{_('Evaluation office')}\n{campus().name}".strip()
        self._headings: dict[datetime, str] = {}

    def body(self, name: str, ballots: list[_Line], named: list[_Line]) -> str:
        parts = [self.greeting % {"name": _one_line(name)}]
        if ballots:
            parts += [self.ask_for_ballots, *self._by_deadline(ballots), self.ballots_link]
        if named:
            named = [(named_deadline(self.campaign, at), line) for at, line in named]
            parts += [self.ask_for_named, *self._by_deadline(named), self.named_link]
        return "\n\n".join([*parts, self.signature]) + "\n"

    def _by_deadline(self, lines: list[_Line]) -> list[str]:
        groups = defaultdict(list)
        for deadline, line in sorted(lines):
            groups[deadline].append(line)
        return ["\n".join([self._heading(at), *group]) for at, group in groups.items()]

    def _heading(self, deadline: datetime) -> str:
        if deadline not in self._headings:
            time = f"{deadline.astimezone(self.zone):%Y-%m-%d %H:%M}"
            self._headings[deadline] = self.until % {"time": time, "zone": self.zone.key}
        return self._headings[deadline]
