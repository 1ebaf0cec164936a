"""Making and changing a campaign: its dates, threshold, questionnaires and section windows."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from itertools import product
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import ProtectedError, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.bulk import insert_rows
from surveys.base.errors import Refused
from surveys.base.prose import labelled
from surveys.campaigns.dates import check_dates
from surveys.campaigns.invitations import apply_windows
from surveys.campaigns.lifecycle import freeze_questionnaires, lock_campaign, lock_unless_closed
from surveys.campaigns.models import Campaign, QuestionnaireChoice, RaterGroup, SectionWindow
from surveys.campaigns.readiness import refuse_unless_ready
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Person, Section, Term

SETTINGS = ("name", "opens_at", "closes_at", "threshold", "sends_invitations", "reminder_days")
COPIED = ("threshold", "sends_invitations", "reminder_days")


@transaction.atomic
def create_campaign(
    term: Term, by: Person, *, like: Campaign | None = None, **values: Any
) -> Campaign:
    """A draft with these `SETTINGS`.

    `like` gives the other settings, the newest versions of its questionnaires, and its policy.
    """
    copied = {name: getattr(like, name) for name in COPIED} if like else {}
    campaign = Campaign(term=term, **copied | values)
    _check_fields(campaign)
    check_dates(campaign.opens_at, campaign.closes_at)
    campaign.save()
    if like:
        for choice in like.choices.select_related("questionnaire"):
            versions = Questionnaire.objects.filter(family=choice.questionnaire.family)
            campaign.choices.create(
                group=choice.group,
                course_type=choice.course_type,
                questionnaire=versions.latest("version"),
            )
        for step in settings.COPY_STEPS:
            import_string(step)(like, campaign, by)
    record(by, gettext_noop("Created a campaign"), campaign.name)
    return campaign


def changeable_settings(campaign: Campaign) -> list[str]:
    if campaign.state == Campaign.State.CLOSED:
        return ["name"]
    fixed = set()
    if campaign.has_opened:
        fixed.add("threshold")  # students have been told it
        if campaign.opens_at <= timezone.now():
            fixed.add("opens_at")
    return [name for name in SETTINGS if name not in fixed]


@transaction.atomic
def change_campaign(campaign: Campaign, by: Person, **values: Any) -> None:
    """Change some of `SETTINGS`. New dates hold at once, except in sections with their own."""
    lock_campaign(campaign)
    changed = {name: value for name, value in values.items() if value != getattr(campaign, name)}
    if not changed:
        return
    if fixed := changed.keys() - set(changeable_settings(campaign)):
        label = getattr(Campaign, min(fixed)).field.verbose_name
        raise Refused(_("“%(setting)s” can no longer be changed.") % {"setting": label})
    edited = Campaign.objects.get(pk=campaign.pk)
    for name, value in changed.items():
        setattr(edited, name, value)
    _check_fields(edited)
    action = gettext_noop("Changed a campaign")
    if changed.keys() & {"opens_at", "closes_at"}:
        check_dates(edited.opens_at, edited.closes_at)
        apply_windows(edited)
        action = gettext_noop("Changed a campaign's dates")
    edited.save()
    campaign.refresh_from_db()
    record(by, action, campaign.name)


def _check_fields(campaign: Campaign) -> None:
    try:
        campaign.clean_fields()
    except ValidationError as error:
        name, messages = next(iter(error.message_dict.items()))
        raise Refused(labelled(getattr(Campaign, name).field.verbose_name, messages[0])) from None


@transaction.atomic
def delete_campaign(campaign: Campaign, by: Person) -> None:
    lock_campaign(campaign)
    refusal = Refused(_("Only a campaign that has not opened can be deleted."))
    if campaign.has_opened:
        raise refusal
    try:
        campaign.delete()
    except ProtectedError:
        raise refusal from None
    record(by, gettext_noop("Deleted a campaign"), campaign.name)


@transaction.atomic
def choose_questionnaires(
    campaign: Campaign, choices: Mapping[tuple[str, str], Questionnaire], by: Person
) -> None:
    """Replace all choices. A key is a rater group and a course type, or "" for all other types.

    Once the campaign is open, only a group that has no questionnaire yet can be given one.
    """
    lock_unless_closed(campaign)
    fixed = fixed_choices(campaign)
    groups = {group for group, _course_type in fixed}
    if fixed != {key: chosen for key, chosen in choices.items() if key[0] in groups}:
        raise Refused(_("The questionnaires were fixed when the campaign opened."))
    for group, _course_type in choices:
        if group not in RaterGroup.values:
            raise Refused(_("There is no such rater group."))
        if (group, "") not in choices:
            raise Refused(
                _("%(group)s: choose a questionnaire for all courses before making exceptions.")
                % {"group": RaterGroup(group).label}
            )
    campaign.choices.all().delete()
    QuestionnaireChoice.objects.bulk_create(
        QuestionnaireChoice(campaign=campaign, group=group, course_type=kind, questionnaire=chosen)
        for (group, kind), chosen in choices.items()
    )
    if campaign.has_opened:
        freeze_questionnaires(campaign)
        refuse_unless_ready(campaign)
    record(by, gettext_noop("Chose a campaign's questionnaires"), campaign.name)


def fixed_choices(campaign: Campaign) -> dict[tuple[str, str], Questionnaire]:
    choices = campaign.choices.select_related("questionnaire") if campaign.has_opened else ()
    return {(choice.group, choice.course_type): choice.questionnaire for choice in choices}


def rated_sections(term_id: int) -> QuerySet[Section]:
    return Section.objects.filter(term=term_id, left_out=False, merged_into=None)


@transaction.atomic
def set_window(
    campaign: Campaign,
    sections: Iterable[Section],
    opens_at: datetime,
    closes_at: datetime,
    by: Person,
) -> None:
    """Give sections dates of their own, in place of the campaign's or of earlier ones."""
    lock_unless_closed(campaign)
    check_dates(opens_at, closes_at)
    ids = {section.pk for section in sections}
    if not ids or not ids.issubset(rated_sections(campaign.term_id).values_list("pk", flat=True)):
        raise Refused(_("Choose one or more of the sections that are rated in this term."))
    campaign.windows.filter(section__in=ids).delete()
    stored = connection.ops.adapt_datetimefield_value
    insert_rows(
        SectionWindow,
        ["campaign_id", "opens_at", "closes_at", "section_id"],
        product([campaign.pk], [stored(opens_at)], [stored(closes_at)], ids),
    )
    dates = {"opens_at": opens_at, "closes_at": closes_at}
    dated = campaign.windows.filter(**dates).values("section")
    campaign.boxes.filter(teaching__section__in=dated).update(**dates)
    record(by, gettext_noop("Gave sections their own dates"), campaign.name)


@transaction.atomic
def remove_window(campaign: Campaign, section: Section, by: Person) -> None:
    lock_unless_closed(campaign)
    campaign.windows.filter(section=section).delete()
    boxes = campaign.boxes.filter(teaching__section=section)
    boxes.update(opens_at=campaign.opens_at, closes_at=campaign.closes_at)
    record(by, gettext_noop("Removed a section's own dates"), f"{campaign.name}: {section}")
