"""Joining words and sentences as the current language does."""

from collections.abc import Iterable

from surveys.base.errors import active_language


def listed(items: Iterable[str]) -> str:
    return ("、" if _is_chinese() else ", ").join(items)


def paragraph(sentences: Iterable[str]) -> str:
    return ("" if _is_chinese() else " ").join(sentences)


def _is_chinese() -> bool:
    return active_language().startswith("zh")
