"""Mail about reports. It carries links, never a score, a comment or an appeal's words."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from evaluation.reports.formats import moment
from evaluation.reports.models import Appeal, Publication
from surveys.base.campus import campus
from surveys.base.models import Mail
from surveys.base.outbox import queue_mail
from surveys.roster.models import Person

#: A subject and paragraphs, in the active language.
Letter = tuple[str, list[str]]


def _send(people: Iterable[Person], key: str, write: Callable[[], Letter], path: str) -> None:
    readers = [person for person in people if person.email and person.is_active]
    mails = []
    for language in {person.language for person in readers}:
        with (
            translation.override(language or campus().language),
            timezone.override(campus().time_zone),
        ):
            subject, paragraphs = write()
            for person in (reader for reader in readers if reader.language == language):
                greeting = _("Dear %(name)s,") % {"name": person}
                body = "\n\n".join([greeting, *paragraphs, settings.SITE_URL + path, campus().name])
                mails.append(
                    Mail(to=person.email, subject=subject, body=body, key=f"{key}:{person.pk}")
                )
    queue_mail(mails)


def tell_teachers(publication: Publication) -> None:
    def write() -> Letter:
        names = {"campaign": publication.campaign.name}
        if publication.version == 1:
            subject = _("Your teaching report is ready: %(campaign)s") % names
            paragraphs = [_("The results of %(campaign)s have been published.") % names]
        else:
            subject = _("Your teaching report has a new version: %(campaign)s") % names
            paragraphs = [
                _("The results of %(campaign)s have been corrected, for this reason:") % names,
                publication.reason,
                _("Your own figures may be unchanged. You can still read the earlier version."),
            ]
        if publication.appeals_until > publication.visible_from:
            until = moment(publication.appeals_until)
            paragraphs.append(_("You can appeal until %(time)s.") % {"time": until})
        return subject, paragraphs

    teachers = Person.objects.filter(results__analysis__run=publication.run_id).distinct()
    _send(teachers, f"published:{publication.pk}", write, reverse("my-reports"))


def tell_office(appeal: Appeal) -> None:
    def write() -> Letter:
        names = {"teacher": appeal.result.teacher, "section": appeal.result.teaching.section}
        return _("An appeal is waiting for an answer"), [
            _("%(teacher)s has appealed against the report on %(section)s.") % names
        ]

    office = Person.objects.filter(is_office=True).exclude(pk=appeal.result.teacher_id)
    _send(office, f"appealed:{appeal.pk}", write, reverse("appeal", args=[appeal.pk]))


def tell_appellant(appeal: Appeal, result_id: int) -> None:
    """`result_id` is the report to read now: the corrected one, if there is one."""

    def write() -> Letter:
        names = {"section": appeal.result.teaching.section}
        return _("Your appeal has been answered"), [
            _("The evaluation office has answered your appeal about %(section)s.") % names
        ]

    path = reverse("report", args=[result_id]) + "#appeals"
    _send([appeal.result.teacher], f"answered:{appeal.pk}", write, path)
