"""Joining words and sentences as the current language does."""

from collections.abc import Iterable

from django.utils.translation import get_language


def listed(items: Iterable[str]) -> str:
    return ("、" if _is_chinese() else ", ").join(items)


def paragraph(sentences: Iterable[str]) -> str:
    return ("" if _is_chinese() else " ").join(sentences)


def _is_chinese() -> bool:
    return (get_language() or "").startswith("zh")
