"""Everything that the engine says in words: a stable code, parameters and an English sentence.

The engine has no translations. A page looks the code up in its own catalogue and fills in the
same parameters. Rows, columns and cells are counted from 1.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, TypedDict

from models_engine.arrays import Array, Flags, plain


class Note(TypedDict):
    code: str
    params: dict[str, Any]
    text: str


def gettext_noop(sentence: str) -> str:
    """Marks a sentence for the application's catalogue; the engine itself stays English."""
    return sentence


SENTENCES = {
    # Errors in the input
    "no_items": gettext_noop("There are no indicators to score."),
    "repeated_code": gettext_noop("The indicator code {indicator} is empty or used twice."),
    "bad_shape": gettext_noop("{field} has the shape {found}, but {expected} was expected."),
    "not_numbers": gettext_noop("{field} must hold only numbers, in rows of equal length."),
    "bad_subject": gettext_noop("Row {row} belongs to a subject that does not exist."),
    "bad_answer": gettext_noop("Row {row}, column {column}: {value} is not on the scale."),
    "bad_range": gettext_noop(
        "The fixed range of {indicator} must run from a lower to a higher number."
    ),
    "bad_rater_score": gettext_noop("The {group} score {value} is not on its scale."),
    "negative_value": gettext_noop(
        "Row {row}, column {column}: unscaled entropy needs numbers of 0 or more."
    ),
    # Errors in rules and settings
    "unknown_setting": gettext_noop("There is no setting called {field}."),
    "bad_choice": gettext_noop("{field} must be one of: {choices}."),
    "bad_number": gettext_noop("{field} must be a number from {lowest} to {highest}."),
    "bad_whole_number": gettext_noop("{field} must be a whole number from {lowest} to {highest}."),
    "bad_weights": gettext_noop("{field} must be numbers of 0 or more, and not all 0."),
    "no_student_weight": gettext_noop("The students' weight must be above 0."),
    "bad_cutoffs": gettext_noop("Cut-offs must be numbers in falling order."),
    "cutoffs_do_not_fit": gettext_noop(
        "This scale needs {count} cut-offs between {lowest} and {highest}."
    ),
    "bad_quotas": gettext_noop("Quotas must be shares from 0 to 1 that add up to 1 at most."),
    "too_many_quotas": gettext_noop("This scale takes at most {count} quotas."),
    "missing_weight": gettext_noop("No weight is given for {indicator}."),
    "unknown_indicator": gettext_noop("There is no indicator or group called {indicator}."),
    "no_judgements": gettext_noop("AHP weights need experts' judgements, and there are none."),
    "trained_mismatch": gettext_noop("The stored model was trained on another questionnaire."),
    # Errors in pairwise judgements
    "matrix_not_square": gettext_noop("The matrix must have as many columns as rows."),
    "matrix_too_large": gettext_noop("At most {limit} indicators can be compared in one matrix."),
    "matrix_size": gettext_noop(
        "The matrix must compare {expected} indicators, but it compares {found}."
    ),
    "cell_not_number": gettext_noop(
        "Row {row}, column {column}: “{value}” is not a number or a fraction."
    ),
    "cell_out_of_range": gettext_noop(
        "Row {row}, column {column}: {value} is not between 1/9 and 9."
    ),
    "cell_empty": gettext_noop("Row {row}, column {column} is empty, and so is the cell opposite."),
    "cell_diagonal": gettext_noop(
        "Row {row}, column {column} compares an indicator with itself and must be 1."
    ),
    "cell_not_reciprocal": gettext_noop(
        "Row {row}, column {column}: {value} is opposite {opposite}, so it should be {expected}."
    ),
    "inconsistent": gettext_noop(
        "The judgements are inconsistent: CR is {cr}, and it must be under 0.1."
    ),
    # Notes on a run
    "nothing_to_score": gettext_noop("No teaching has enough ballots to be scored."),
    "few_for_entropy": gettext_noop(
        "With fewer than {minimum} teachings, the entropy weights are equal."
    ),
    "unanswered_items": gettext_noop("Nobody answered {items}."),
    "experts_left_out": gettext_noop("{count} inconsistent sets of judgements were left out."),
    "relative_score": gettext_noop(
        "Scores are relative to the other rows, so there are no grades."
    ),
    "one_answer_ballots": gettext_noop(
        "{count} of {total} ballots give the same answer to every item."
    ),
    "exclusion_skipped": gettext_noop(
        "In {count} teachings, one-answer ballots were kept so as not to fall under the threshold."
    ),
    "quota_tie": gettext_noop(
        "{count} teachings tie at the edge of a quota and all get the better grade."
    ),
    "raters_missing": gettext_noop(
        "{count} teachings have no {group} rating; the other groups fill its share."
    ),
    "interval_students_only": gettext_noop(
        "The interval covers the sampling of students, not the other raters."
    ),
    "official_unavailable": gettext_noop(
        "The chosen model gave no scores, so the weighted score is official."
    ),
    "circular_target": gettext_noop(
        "With no overall rating, the networks relearn the weighted score: their fit proves nothing."
    ),
    "sampled": gettext_noop(
        "The networks were trained and validated on a seeded sample of {rows} of {total}."
    ),
    "validated_by_subject": gettext_noop(
        "Teachers could not be held out for validation, so teachings were."
    ),
    "validated_by_row": gettext_noop(
        "Teachings could not be held out for validation, so ballots were."
    ),
    "trained_reused": gettext_noop("A stored model gave these scores; nothing was trained."),
    # Why a model was skipped
    "skipped_by_request": gettext_noop("The model was not asked for."),
    "too_few_rows": gettext_noop("The model needs at least {minimum} rows, and there are {rows}."),
    "constant_target": gettext_noop(
        "Every rating to be predicted is the same, so there is nothing to learn."
    ),
    "training_failed": gettext_noop("The model could not be trained on these values."),
    "diverged": gettext_noop("Training diverged: its error grew without bound."),
    "too_many_indicators": gettext_noop(
        "The model takes 1 to {limit} indicators, and there are {count}."
    ),
    "too_many_weights": gettext_noop(
        "This method takes at most {limit} weights; this network has {count}. "
        "Use fewer hidden neurons or indicators."
    ),
    "too_few_for_search": gettext_noop("Choosing the hidden size needs at least 5 different rows."),
    "target_not_positive": gettext_noop(
        "Relative error and sigmoid outputs need a target on a positive scale; "
        "this one runs from {lowest} to {highest}."
    ),
    "not_stored": gettext_noop("The stored run has no such model."),
    # Verdicts on a network
    "beats_linear": gettext_noop("The network does {percent}% better than a linear regression."),
    "no_better_than_linear": gettext_noop("The network does no better than a linear regression."),
    "no_better_than_mean": gettext_noop(
        "The network does no better than always guessing the mean."
    ),
}


def note(code: str, **params: Any) -> Note:
    params = plain(params)
    return Note(code=code, params=params, text=SENTENCES[code].format(**params))


class EngineError(ValueError):
    """Input that the engine refuses. `str()` gives the English sentence."""

    def __init__(self, code: str, **params: Any) -> None:
        said = note(code, **params)
        super().__init__(said["text"])
        self.code = code
        self.params = said["params"]

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can come back from another process."""
        return partial(EngineError, self.code, **self.params), ()


def refuse_cells(
    bad: Flags, table: Array, code: str = "bad_answer", names: Sequence[str] = ()
) -> None:
    """Raise for the first bad cell of a table, calling its column by name if there are names."""
    if bad.any():
        row, column = divmod(int(bad.argmax()), bad.shape[1])
        name = names[column] if names else column + 1
        raise EngineError(code, row=row + 1, column=name, value=f"{table[row, column]:g}")
