"""The engine's codes in the reader's language. Outside Django they stay in English."""

from collections.abc import Iterator
from contextlib import contextmanager

from models_engine.notes import SENTENCES, EngineError, Note
from surveys.base.errors import Refused
from surveys.base.errors import gettext as _


def say(note: Note | EngineError) -> str:
    """A note, verdict, reason for skipping a model, or error."""
    if isinstance(note, EngineError):
        code, params = note.code, dict(note.params)
    else:
        code, params = note["code"], dict(note["params"])
    for key, names in (("field", setting_names), ("group", rater_names), ("model", model_names)):
        if key in params:
            params[key] = names().get(params[key], params[key])
    return _(SENTENCES[code]).format(**params)


@contextmanager
def refusing_engine_errors() -> Iterator[None]:
    try:
        yield
    except EngineError as error:
        raise Refused(say(error)) from error


def model_names() -> dict[str, str]:
    """The models, the baselines and every score that a policy can make official."""
    return {
        "weighted": _("Weighted mean"),
        "shrunken": _("Shrunken mean"),
        "relative_bp": _("Relative-error BP"),
        "eda_bp": _("EDA-BP"),
        "som": _("SOM"),
        "linear": _("Linear regression"),
        "mean": _("Always the mean"),
    }


def stage_names() -> dict[str, str]:
    return {
        "reading": _("Reading the answers"),
        "weights": _("Working out the weights"),
        "scores": _("Working out the scores"),
        "relative_bp": _("Training the relative-error BP network"),
        "eda_bp": _("Training the EDA-BP network"),
        "som": _("Finding the tiers"),
        "grades": _("Working out grades and ranks"),
        "done": _("Storing the results"),
    }


def weighting_names() -> dict[str, str]:
    return {
        "combined": _("Experts' weights where there are any, adjusted by entropy"),
        "product": _("Experts' weights multiplied by entropy, as published"),
        "ahp": _("Experts' weights alone (AHP)"),
        "entropy": _("Entropy alone: items on which teachings differ count more"),
        "equal": _("Every item counts the same"),
        "manual": _("Weights set by hand"),
    }


def weighting_choices() -> dict[str, str]:
    """Weights set by hand are not chosen: they apply wherever they are typed."""
    return {key: name for key, name in weighting_names().items() if key != "manual"}


def low_response_names() -> dict[str, str]:
    return {
        "flag": _("Flag the result"),
        "ungraded": _("Flag the result, and give no grade or rank"),
    }


def preset_names() -> dict[str, str]:
    return {
        "default": _("Recommended"),
        "published": _("As published"),
        "paper1": _("As published by Fan and Ma (steepest descent)"),
        "paper2": _("As published by Yang (Levenberg–Marquardt)"),
    }


def rater_names() -> dict[str, str]:
    return {
        "student": _("Students"),
        "supervisor": _("Supervisors"),
        "peer": _("Peers"),
        "self": _("Self-rating"),
    }


def setting_names() -> dict[str, str]:
    """The fields of `Rules` and `ModelSettings`."""
    return {
        "threshold": _("Fewest ballots for a result"),
        "weighting": _("Weights of the items"),
        "judgements": _("Experts' judgements"),
        "local_weights": _("Experts' weights"),
        "manual_weights": _("Weights set by hand"),
        "official": _("Official score"),
        "min_response_rate": _("Minimum response rate"),
        "low_response": _("Under the minimum response rate"),
        "trim": _("Ballots trimmed at each end"),
        "exclude_one_answer": _("Leave out ballots with the same answer throughout"),
        "rater_weights": _("Weights of the rater groups"),
        "cutoffs": _("Grade cut-offs"),
        "quotas": _("Quotas within a department"),
        "seed": _("Seed"),
        "learners": _("Train the networks and the map"),
        "bp": _("Relative-error BP"),
        "eda": _("EDA-BP"),
        "som": _("SOM"),
        "hidden": _("Hidden neurons"),
        "som_side": _("Neurons along each side of the map"),
        "tiers": _("Most tiers"),
        "sample": _("Most ballots to train on"),
        "trained": _("Reuse trained models"),
    }
