"""Which students have finished everything, for counsellors and for releasing grades."""

from typing import Any

from django.db import transaction
from django.db.models import BooleanField, Case, Exists, OuterRef, Q, QuerySet, When
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, pgettext

from surveys.base.attempts import Attempt
from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job, StoredFile
from surveys.base.narrowing import among
from surveys.base.sheets import Sheet, write_workbook
from surveys.campaigns.models import Campaign, Invitation
from surveys.roster.models import Enrolment, Person, Section
from surveys.roster.models.people import CLASS_BY_CLASS

EXPORT_COMPLETION = "export-completion"


class Completion:
    """What one viewer may know of who has finished a campaign.

    "Finished" says that a student has answered for every one of their teachers, so it is hidden
    from those teachers, inside the query, where no filter or order can reveal it. Invitations to
    the viewer's own sections are not read at all: after a drop, only a used one is left.
    """

    def __init__(self, viewer: Person, campaign: Campaign) -> None:
        # Short lists, not subqueries, which would mislead the planner about the long scans.
        teachings = viewer.teachings.filter(section__term=campaign.term_id)
        sections = list(teachings.values_list("section", flat=True))
        merged = Section.objects.filter(merged_into__in=sections).values_list("pk", flat=True)
        own_boxes = campaign.boxes.filter(teaching__section__in=sections)
        boxes = campaign.boxes.exclude(pk__in=list(own_boxes.values_list("pk", flat=True)))
        self._own = Enrolment.objects.filter(section__in=[*sections, *merged]).values("student")
        invitations = Invitation.objects.filter(among("box", boxes), student=OuterRef("pk"))
        self._is_invited = Exists(invitations)
        self._has_any_left = Exists(invitations.filter(state=Invitation.State.OPEN))
        self._people = Person.objects.all() if viewer.is_office else Person.objects.none()

    def students(self, finished: bool | None = None) -> QuerySet[Person]:
        """All of them, or those known to have finished or not."""
        if finished is None:
            return self._people.filter(self._is_invited | Q(pk__in=self._own))
        others = self._people.exclude(pk__in=self._own)
        if finished:
            return others.filter(~self._has_any_left, self._is_invited)
        return others.filter(self._has_any_left)

    def with_status(self, students: QuerySet[Person]) -> QuerySet[Any]:
        """Each with `finished`: True, False, or None where it is hidden."""
        return students.annotate(
            finished=Case(
                When(pk__in=self._own, then=None),
                When(self._has_any_left, then=False),
                default=True,
                output_field=BooleanField(null=True),
            )
        )


def students_visible_to(
    viewer: Person, campaign: Campaign, finished: bool | None = None
) -> QuerySet[Any]:
    completion = Completion(viewer, campaign)
    return completion.with_status(completion.students(finished))


@transaction.atomic
def start_completion_export(campaign: Campaign, by: Person) -> Job:
    if not campaign.has_opened or campaign.fingerprint:
        raise Refused(_("This campaign has invited no students."))
    record(by, gettext_noop("Exported who has finished"), campaign.name)
    title, names = gettext_noop("Who has finished: %(campaign)s"), {"campaign": campaign.name}
    return start_job(EXPORT_COMPLETION, title, {"campaign": campaign.pk}, by, names=names)


def export_in_job(attempt: Attempt) -> None:
    campaign = Campaign.objects.get(pk=attempt.job.payload["campaign"])
    owner = Person.objects.get(pk=attempt.job.owner_id or 0)
    attempt.progress(0.2, _("Writing the workbook"))
    students = students_visible_to(owner, campaign).order_by(*CLASS_BY_CLASS)
    words = {True: _("Yes"), False: _("No"), None: _("Hidden: your own student")}
    rows = students.values_list("number", "name", "department__name", "home_class", "finished")
    columns = [
        _("Student ID"),
        pgettext("person", "Name"),
        _("Department"),
        _("Home class"),
        _("Finished everything"),
    ]
    content = write_workbook(
        [Sheet(_("Who has finished"), columns, [(*who, words[done]) for *who, done in rows])]
    )
    name = f"{attempt.job.title[:200]} {timezone.localdate()}.xlsx".replace(":", "")
    with attempt.finishing() as outcome:
        outcome["file"] = str(StoredFile.objects.create(owner=owner, name=name, content=content).pk)
        outcome["url"] = reverse("campaign-completion", args=[campaign.pk])
        outcome["message"] = _("The list is ready. Do not pass it on to the students' teachers.")
