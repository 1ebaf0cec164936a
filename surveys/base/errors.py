"""Refusals, and a way to word them that also works where Django is not set up."""

import sys
from types import ModuleType


class Refused(Exception):
    """The user asked for something that cannot be done; `str(error)` says why, in their words."""


def gettext(message: str) -> str:
    """Translate into Django's active language, or leave in English outside Django."""
    translation = _django_translation()
    return str(translation.gettext(message)) if translation else message


def ngettext(singular: str, plural: str, count: int) -> str:
    if translation := _django_translation():
        return str(translation.ngettext(singular, plural, count))
    return singular if count == 1 else plural


def active_language() -> str:
    translation = _django_translation()
    return (translation and translation.get_language()) or "en"


def _django_translation() -> ModuleType | None:
    # Looked up rather than imported: a command that needs no database should not load Django.
    registry = sys.modules.get("django.apps")
    if registry and registry.apps.ready:
        return sys.modules.get("django.utils.translation")
    return None
