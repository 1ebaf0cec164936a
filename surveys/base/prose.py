"""Joining words and sentences as the current language does."""

from collections.abc import Iterable

from models_engine.scales import is_chinese
from surveys.base.errors import active_language


def listed(items: Iterable[str]) -> str:
    return _mark(", ", "、").join(items)


def clauses(parts: Iterable[str]) -> str:
    return _mark(", ", "，").join(parts)


def paragraph(sentences: Iterable[str]) -> str:
    return _mark(" ", "").join(sentences)


def labelled(label: object, text: object) -> str:
    return f"{label}{_mark(': ', '：')}{text}"


def _mark(english: str, chinese: str) -> str:
    return chinese if is_chinese(active_language()) else english
