"""How figures and times are written. Halves round up, as in a score and in Excel."""

from datetime import datetime

from django.utils import timezone

from models_engine.grading import round_half_up

NO_DATA = "–"


def shown(value: float | None) -> float | None:
    """A weighted score must never leave with more digits than this.

    If one ballot skips a question, the further digits spell out all of its other answers.
    """
    return None if value is None else round_half_up(value)


def figure(value: float | None, places: int = 2) -> str:
    return NO_DATA if value is None else f"{round_half_up(float(value), places):z.{places}f}"


def percent(share: float | None, places: int = 0) -> str:
    return NO_DATA if share is None else figure(100 * share, places) + "%"


def day(time: datetime) -> str:
    return f"{timezone.localtime(time):%Y-%m-%d}"


def moment(time: datetime | None) -> str:
    """A time on the campus's clock, written the same way in both languages."""
    return f"{timezone.localtime(time):%Y-%m-%d %H:%M}" if time else NO_DATA
