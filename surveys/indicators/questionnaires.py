"""Saving, copying and deleting questionnaires. An edit to a frozen one makes a new version."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from django.db import transaction
from django.db.models import Exists, OuterRef, ProtectedError, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.indicators.checking import check_layout, outline
from surveys.indicators.layout import Indicator, Layout
from surveys.indicators.models import Questionnaire
from surveys.roster.models import Person

LONGEST_NAME = 200


class Outdated(Refused):
    """Someone else saved the questionnaire first."""


def latest_questionnaires() -> QuerySet[Questionnaire]:
    later = Questionnaire.objects.filter(family=OuterRef("family"), version__gt=OuterRef("version"))
    return Questionnaire.objects.exclude(Exists(later))


def stamp_of(questionnaire: Questionnaire) -> str:
    """Changes whenever the questionnaire's name or content does."""
    content = json.dumps([questionnaire.name, questionnaire.layout.to_data()])
    return hashlib.sha256(content.encode()).hexdigest()


@transaction.atomic
def save_questionnaire(
    name: str,
    layout: Layout,
    by: Person | None,
    *,
    editing: Questionnaire | None = None,
    stamp: str | None = None,
) -> Questionnaire:
    """Save a new questionnaire, or an edit, and return the version that now holds it.

    An indicator with the code "" gets one that no version has used. `stamp` is `stamp_of` the
    questionnaire as the editor first saw it.
    """
    versions = _locked_versions(editing) if editing else []
    saved = versions[-1] if versions else Questionnaire()
    if editing and (saved.pk != editing.pk or stamp not in (None, stamp_of(saved))):
        raise Outdated(_("This questionnaire has been changed or deleted since you opened it."))
    layout = with_codes(layout, [version.layout for version in versions])
    check_layout(layout)
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise Refused(
            _("Give the questionnaire a name of at most %(limit)s characters.")
            % {"limit": LONGEST_NAME}
        )
    if Questionnaire.objects.filter(name=name).exclude(family=saved.family).exists():
        raise Refused(_("Another questionnaire already has this name."))

    action = gettext_noop("Edited a questionnaire")
    if not editing:
        action = gettext_noop("Created a questionnaire")
    elif saved.frozen and layout != saved.layout:
        action = gettext_noop("Made a new version of a questionnaire")
        saved = Questionnaire(family=saved.family, version=saved.version + 1)
    saved.name = name
    if not saved.frozen:
        saved.definition = layout.to_data()
        saved.save()
    Questionnaire.objects.filter(family=saved.family).update(name=name)
    record(by, action, str(saved))
    return saved


def _locked_versions(questionnaire: Questionnaire) -> list[Questionnaire]:
    """Opening a campaign freezes these rows, so it comes wholly before an edit or after it."""
    versions = Questionnaire.objects.filter(family=questionnaire.family).order_by("version")
    list(versions.select_for_update(no_key=True).values_list("pk"))
    return list(versions)  # read again: whoever held the lock may have added a version


def with_codes(layout: Layout, earlier: Iterable[Layout] = ()) -> Layout:
    """Fill in the missing codes. Weights and trends go by code, so none is ever used again."""
    used = {
        node.code.upper()
        for one in (layout, *earlier)
        for _place, node in outline((*one.indicators, *one.questions))
    }
    free = {kind: _unused_codes(kind, used) for kind in "QG"}

    def coded(node: Indicator) -> Indicator:
        code = node.code or next(free["G" if node.children else "Q"])
        return replace(node, code=code, children=tuple(map(coded, node.children)))

    indicators = tuple(map(coded, layout.indicators))
    return replace(layout, indicators=indicators, overall=layout.overall and coded(layout.overall))


def _unused_codes(letter: str, used: set[str]) -> Iterator[str]:
    numbers = [
        int(code[1:])
        for code in used
        if code[:1] == letter and code[1:].isdecimal() and len(code) < 20
    ]
    return map(f"{letter}{{}}".format, count(max(numbers, default=0) + 1))


def unused_name(name: str) -> str:
    """`name`, or else "name (2)" and so on."""
    taken = set(Questionnaire.objects.values_list("name", flat=True))
    numbered = (f"{name[: LONGEST_NAME - 8]} ({n})" for n in count(2))
    return name if name not in taken else next(one for one in numbered if one not in taken)


def copy_questionnaire(questionnaire: Questionnaire, by: Person | None) -> Questionnaire:
    return save_questionnaire(unused_name(questionnaire.name), questionnaire.layout, by)


@transaction.atomic
def delete_questionnaire(questionnaire: Questionnaire, by: Person | None) -> None:
    """Delete one version, if no campaign has chosen it."""
    try:
        # Wait for a campaign that is choosing it now.
        Questionnaire.objects.select_for_update().filter(pk=questionnaire.pk).first()
        Questionnaire.objects.filter(pk=questionnaire.pk).delete()
    except ProtectedError:
        raise Refused(_("A campaign uses this questionnaire, so it cannot be deleted.")) from None
    record(by, gettext_noop("Deleted a questionnaire"), str(questionnaire))
