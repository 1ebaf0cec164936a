"""Words that the summary, the workbook and the model pages share."""

from typing import Any

from evaluation.scoring.wording import model_names, say
from surveys.base.errors import gettext as _
from surveys.base.prose import labelled
from surveys.base.sheets import Column


def key_titles(data: dict[str, Any]) -> list[str]:
    return list(data["key_columns"]) or [_("No.")]


def error_columns() -> dict[str, Column]:
    return {
        "rmse": Column("RMSE", "0.0000"),
        "mse": Column("MSE", "0.0000"),
        "mae": Column("MAE", "0.0000"),
        "mape": Column("MAPE", "0.0%"),
        "rms_relative": Column(_("RMS relative error"), "0.0%"),
        "max_error": Column(_("Largest error"), "0.000"),
        "bias": Column(_("Bias"), "0.0000"),
        "r": Column("R", "0.000"),
    }


def findings(data: dict[str, Any]) -> list[str]:
    """The verdicts on the networks, why any model was skipped, and the run's notes."""
    names = model_names()
    return [
        *(labelled(names[model], say(verdict)) for model, verdict in data["verdicts"].items()),
        *(
            _("%(model)s was skipped. %(reason)s") % {"model": names[model], "reason": say(reason)}
            for model, reason in data["skipped"].items()
        ),
        *map(say, data["notes"]),
    ]
