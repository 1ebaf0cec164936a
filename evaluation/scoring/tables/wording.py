"""Words that the summary and the workbook share."""

from typing import Any

from evaluation.scoring.wording import model_names, say
from surveys.base.errors import gettext as _


def key_titles(data: dict[str, Any]) -> list[str]:
    return list(data["key_columns"]) or [_("No.")]


def findings(data: dict[str, Any]) -> list[str]:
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
