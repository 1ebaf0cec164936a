"""Opening a panel and inviting its experts."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.scoring.experts.levels import levels_of
from evaluation.scoring.models import Expert, Panel
from surveys.base.audit import record
from surveys.base.campus import campus
from surveys.base.errors import Refused
from surveys.base.models import Mail
from surveys.base.outbox import queue_mail
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Person

MOST_EXPERTS = 50
LINK_DAYS = 30


@transaction.atomic
def open_panel(questionnaire: Questionnaire, nodes: Sequence[str], by: Person | None) -> Panel:
    """`nodes` are the codes of groups, or "" for the top level, whose children are compared."""
    possible = [level.code for level in levels_of(questionnaire.layout)]
    if not nodes or not set(nodes) <= set(possible):
        raise Refused(_("Choose at least one level that has from 2 to 15 indicators."))
    panel = Panel.objects.create(
        name=str(questionnaire),
        family=questionnaire.family,
        definition=questionnaire.definition,
        nodes=[code for code in possible if code in nodes],
    )
    record(by, gettext_noop("Opened an expert panel"), panel.name)
    return panel


@transaction.atomic
def set_closed(panel: Panel, closed: bool, by: Person | None) -> None:
    panel.closed = closed
    panel.save(update_fields=["closed"])
    reopened = gettext_noop("Reopened an expert panel")
    record(by, gettext_noop("Closed an expert panel") if closed else reopened, panel.name)


def lock_open_panel(panel: Panel) -> None:
    if not Panel.objects.select_for_update(no_key=True).filter(pk=panel.pk, closed=False).exists():
        raise Refused(_("This panel is closed, so its judgements can no longer change."))


def add_expert(panel: Panel, person: Person | None = None, name: str = "") -> Expert:
    """Call inside a transaction."""
    lock_open_panel(panel)
    if person is None and not 0 < len(name) <= 200:
        raise Refused(_("Give the expert's name, in at most 200 characters."))
    if panel.experts.filter(person=person, name=name).exists():
        raise Refused(_("%(name)s is already on this panel.") % {"name": person or name})
    if panel.experts.count() >= MOST_EXPERTS:
        raise Refused(_("A panel has at most %(limit)s experts.") % {"limit": MOST_EXPERTS})
    return panel.experts.create(person=person, name=name)


@transaction.atomic
def invite_person(panel: Panel, person: Person, by: Person | None) -> Expert:
    if not person.is_active:
        raise Refused(_("%(name)s cannot sign in.") % {"name": person})
    expert = add_expert(panel, person)
    _mail(expert, person.email, person.language, reverse("judgements", args=[expert.pk]))
    record(by, gettext_noop("Invited an expert"), panel.name, person=person)
    return expert


@transaction.atomic
def invite_outsider(panel: Panel, name: str, email: str, by: Person | None) -> str:
    """Gives the private link, which cannot be shown again."""
    expert = add_expert(panel, name=name.strip())
    expert.email = email
    return issue_link(expert, by)


@transaction.atomic
def issue_link(expert: Expert, by: Person | None) -> str:
    """Any earlier link stops working. Only a hash is kept."""
    lock_open_panel(expert.panel)
    if expert.person_id:
        raise Refused(_("People on the roster sign in as usual and need no link."))
    secret = secrets.token_urlsafe(24)
    expert.link_hash = _hash(secret)
    expert.link_expires_at = timezone.now() + timedelta(days=LINK_DAYS)
    expert.save()
    path = reverse("guest-judgements", args=[secret])
    _mail(expert, expert.email, "", path)
    record(by, gettext_noop("Made a link for an outside expert"), expert.panel.name)
    return f"{settings.SITE_URL}{path}"


def expert_with_link(secret: str) -> Expert | None:
    current = Expert.objects.select_related("panel").filter(link_expires_at__gt=timezone.now())
    return current.filter(link_hash=_hash(secret)).first()


@transaction.atomic
def remove_expert(expert: Expert, by: Person | None) -> None:
    """Deletes their judgements. Policies keep their own copy of what was adopted."""
    lock_open_panel(expert.panel)
    record(by, gettext_noop("Removed an expert"), expert.panel.name, person=expert.person)
    expert.delete()


@transaction.atomic
def delete_panel(panel: Panel, by: Person | None) -> None:
    # Or an expert who is being invited just now would be deleted with it.
    Panel.objects.select_for_update().filter(pk=panel.pk).exists()
    if panel.experts.exists():
        raise Refused(_("Only a panel with no experts can be deleted."))
    record(by, gettext_noop("Deleted an expert panel"), panel.name)
    panel.delete()


def _hash(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def _mail(expert: Expert, to: str, language: str, path: str) -> None:
    if not to:
        return
    with translation.override(language or campus().language):
        words = {
            "name": expert,
            "questionnaire": expert.panel.name,
            "link": settings.SITE_URL + path,
        }
        subject = _("Please weigh the indicators of %(questionnaire)s") % words
        letter = _(
            "Dear %(name)s,\n\nThe teaching-evaluation office asks for your judgement of how much "
            "each indicator of “%(questionnaire)s” matters. You compare them two at a time, and "
            "can stop and come back.\n\n%(link)s"
        )
        body = letter % words
        if expert.link_hash:
            private = _("This link is yours alone, and works for %(days)s days.")
            body += "\n\n" + private % {"days": LINK_DAYS}
    queue_mail([Mail(to=to, subject=subject, body=body)])
