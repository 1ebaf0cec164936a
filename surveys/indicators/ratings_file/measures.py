"""Tables with a row per subject: class means on a rating scale, or measured indicators."""

import re
import unicodedata
from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from models_engine.scales import MISSING, Scale
from surveys.base.errors import Refused
from surveys.base.errors import gettext as _
from surveys.base.sheets import Problems, Table, to_number

from .answers import answer_key, count_answers, is_no_answer, split_answer
from .mapping import Mapping

#: A cell's number, NaN for no answer, or the reason why it has none.
Reader = Callable[[str], float | str]

_LARGEST = 1e100  # squares and sums of squares stay finite
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_SPACED = re.compile(r"[-+]?\d{1,3}([ '’]\d{3})+([.,]\d+)?")
_WRITTEN_WITH = {
    ".": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?(e[-+]?\d+)?", re.IGNORECASE),
    ",": re.compile(r"[-+]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?(e[-+]?\d+)?", re.IGNORECASE),
}


def read_measures(table: Table, mapping: Mapping, scale: Scale) -> NDArray[np.float64]:
    """(rows, columns of `mapping.rated`) in the scale's points, with NaN for no answer."""
    if not mapping.items:
        raise Refused(_("Choose at least one column of ratings."))
    read = _measured(table, mapping) if scale.is_measured else _on_scale(table, mapping, scale)
    problems = Problems()
    values = np.empty((len(table), len(mapping.rated)))
    for position, column in enumerate(mapping.rated):
        texts, cells = table.distinct(column)
        found = [read(text) for text in texts]
        if scale.is_measured:
            found = _refuse_mixed_percentages(texts, found)
        values[:, position] = np.array([np.nan if isinstance(v, str) else v for v in found])[cells]
        for reason in dict.fromkeys(value for value in found if isinstance(value, str)):
            wrong = [i for i, value in enumerate(found) if value == reason]
            rows = table.row_numbers[np.isin(cells, wrong)]
            problems.add(reason, rows, column=column, values=[texts[i] for i in wrong])
    problems.refuse_if_any()
    if np.isnan(values[:, : len(mapping.items)]).all():
        raise Refused(_("The chosen columns hold no ratings."))
    return values


def is_measure(text: str) -> bool:
    bare = _bare(text)
    return any(digit.isdigit() for digit in bare) and any(
        form.fullmatch(bare) for form in _WRITTEN_WITH.values()
    )


def _on_scale(table: Table, mapping: Mapping, scale: Scale) -> Reader:
    key = answer_key(table, mapping.rated, scale, mapping.one_is_best, mapping.overrides)
    key.require_direction()
    points = scale.points[::-1] if key.one_is_best else scale.points
    off_scale = _("This is not on the scale, which runs from %(low)g to %(high)g.") % {
        "low": scale.lowest,
        "high": scale.highest,
    }
    values: dict[str, float | str] = {}
    for answer in key.answers:
        number = split_answer(answer.text)[0]
        if answer.code is not None:
            value = np.nan if answer.code == MISSING else float(scale.points[answer.code])
        elif number is not None and key.reversible and 1 <= number <= len(points):
            value = float(np.interp(number, range(1, len(points) + 1), points))
        elif number is not None and scale.lowest <= number <= scale.highest:
            value = number
        else:
            values[answer.text] = off_scale
            continue
        values[answer.text] = value
    return values.__getitem__


def _measured(table: Table, mapping: Mapping) -> Reader:
    texts = count_answers(table, mapping.rated)
    mark = _decimal_mark([_bare(text) for text in texts])

    def read(text: str) -> float | str:
        bare = _bare(text)
        if _EITHER_WAY.fullmatch(bare) and not mark:
            return _(
                "It is unclear whether this has decimals or thousands. "
                "Write the numbers with a decimal point and no thousands separator."
            )
        if bare.count(",") + bare.count(".") > 1 or _EITHER_WAY.fullmatch(bare):
            fits = mark and _WRITTEN_WITH[mark].fullmatch(bare)
            bare = bare.replace("," if mark == "." else ".", "") if fits else ""
        if (number := to_number(bare)) is not None and abs(number) < _LARGEST:
            return number
        return np.nan if is_no_answer(text, table) else _("This is not a number.")

    return {text: read(text) for text in texts}.__getitem__


def _bare(text: str) -> str:
    """Without a unit sign, or spaces between thousands."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip("%$€£¥ ")
    return re.sub("[ '’]", "", text) if _SPACED.fullmatch(text) else text


def _decimal_mark(texts: Collection[str]) -> str:
    """The mark that the table's unambiguous numbers use, or "" if they do not settle it."""
    marks = set()
    for text in texts:
        fitting = [mark for mark, form in _WRITTEN_WITH.items() if form.fullmatch(text)]
        if len(fitting) == 1 and len(text) > 1:
            marks.add(fitting[0])
    if not marks and not any("," in text for text in texts):
        return "."
    return marks.pop() if len(marks) == 1 else ""


def _refuse_mixed_percentages(texts: list[str], found: list[float | str]) -> list[float | str]:
    """Beside 85%, a 0.9 is either 90% or 0.9%."""
    if not any(text.endswith(("%", "％")) for text in texts):
        return found
    reason = _("Other cells in this column have a percent sign. Write them all the same way.")
    return [
        reason if isinstance(v, float) and 0 < v <= 1 and not text.endswith(("%", "％")) else v
        for text, v in zip(texts, found, strict=True)
    ]
