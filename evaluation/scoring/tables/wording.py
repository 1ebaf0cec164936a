"""Words that the summary and the workbook share."""

from collections.abc import Callable
from typing import Any

from models_engine.notes import Note
from surveys.base.errors import gettext as _

#: Puts one of the engine's notes into words.
Say = Callable[[Note], str]


def in_english(note: Note) -> str:
    return note["text"]


def model_names() -> dict[str, str]:
    return {
        "relative_bp": _("Relative-error BP"),
        "eda_bp": _("EDA-BP"),
        "som": _("SOM"),
        "linear": _("Linear regression"),
        "mean": _("Always the mean"),
    }


def key_titles(data: dict[str, Any]) -> list[str]:
    return list(data["key_columns"]) or [_("No.")]


def findings(data: dict[str, Any], say: Say) -> list[str]:
    """The verdicts on the networks, why any model was skipped, and the run's notes."""
    names = model_names()
    return [
        *(f"{names[model]}: {say(verdict)}" for model, verdict in data["verdicts"].items()),
        *(
            _("%(model)s was skipped. %(reason)s") % {"model": names[model], "reason": say(reason)}
            for model, reason in data["skipped"].items()
        ),
        *map(say, data["notes"]),
    ]
