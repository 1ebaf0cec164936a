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
from surveys.base.sheets import Sheet, write_workbook
from surveys.campaigns.models import Campaign, Invitation
from surveys.roster.models import Enrolment, Person

EXPORT_COMPLETION = "export-completion"


def students_visible_to(
    viewer: Person, campaign: Campaign, finished: bool | None = None
) -> QuerySet[Any]:
    """The campaign's students, each with `finished`: True, False, or None where it is hidden.

    "Finished" says that a student has answered for every one of their teachers, so it is hidden
    from those teachers, inside the query, where no filter or order can reveal it. Invitations to
    the viewer's own sections are not read at all: after a drop, only a used one is left.

    The `finished` argument selects the same rows as a filter on it would, with joins in place of
    a subquery per student.
    """
    teachings = viewer.teachings.filter(section__term=campaign.term_id)
    own = list(teachings.values_list("section", flat=True))
    enrolled = Enrolment.objects.filter(Q(section__in=own) | Q(section__merged_into__in=own))
    boxes = campaign.boxes.exclude(teaching__section__in=own)
    invitations = Invitation.objects.filter(box__in=boxes)
    is_own = Exists(enrolled.filter(student=OuterRef("pk")))
    has_left = Exists(invitations.filter(student=OuterRef("pk"), state=Invitation.State.OPEN))
    students = Person.objects.all() if viewer.is_office else Person.objects.none()
    invited = invitations.values("student")
    if finished is None:
        students = students.filter(pk__in=invited.union(enrolled.values("student"), all=True))
    elif finished:
        students = students.filter(~is_own, ~has_left, pk__in=invited)
    else:
        students = students.filter(~is_own, has_left)
    return students.annotate(
        finished=Case(
            When(is_own, then=None),
            When(has_left, then=False),
            default=True,
            output_field=BooleanField(null=True),
        )
    )


@transaction.atomic
def start_completion_export(campaign: Campaign, by: Person) -> Job:
    if not campaign.has_opened or campaign.fingerprint:
        raise Refused(_("This campaign has invited no students."))
    record(by, gettext_noop("Exported who has finished"), campaign.name)
    title = _("Who has finished: %(campaign)s") % {"campaign": campaign}
    return start_job(EXPORT_COMPLETION, title, {"campaign": campaign.pk}, by)


def export_in_job(attempt: Attempt) -> None:
    campaign = Campaign.objects.get(pk=attempt.job.payload["campaign"])
    owner = Person.objects.get(pk=attempt.job.owner_id or 0)
    attempt.progress(0.2, _("Writing the workbook"))
    students = students_visible_to(owner, campaign).order_by("number")
    words = {True: _("Yes"), False: _("No"), None: _("Hidden: your own student")}
    rows = students.values_list("number", "name", "department__name", "finished")
    columns = [
        _("Student ID"),
        pgettext("person", "Name"),
        _("Department"),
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
