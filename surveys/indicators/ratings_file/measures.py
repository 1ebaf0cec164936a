"""Tables with a row per subject: class means on a rating scale, or measured indicators."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection

import numpy as np
from numpy.typing import NDArray

from models_engine.answers import LARGEST_MEASURE
from models_engine.scales import MISSING, Scale
from surveys.base.errors import Refused
from surveys.base.errors import gettext as _
from surveys.base.sheets import Problems, Table, to_number

from .answers import answer_key, is_no_answer, split_answer
from .mapping import Mapping

#: A cell's number, NaN for no answer, or the reason why it has none.
Reader = Callable[[str], float | str]

_ONES = str.maketrans("23456789", "1" * 8)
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
    # Each distinct text is read once, whichever columns it stands in.
    ids = table.ids[:, [table.headers.index(column) for column in mapping.rated]]
    used = np.flatnonzero(np.bincount(ids.ravel("K").astype(np.intp))).tolist()
    texts = [table.texts[at] for at in used]
    read = _measured(table, texts) if scale.is_measured else _on_scale(table, mapping, scale)
    numbers, unread = np.full(len(table.texts), np.nan), defaultdict(list)
    for at, found in zip(used, map(read, texts), strict=True):
        if isinstance(found, str):
            unread[found].append(at)
        else:
            numbers[at] = found
    values = numbers[ids]
    percentages = [at for at in used if table.texts[at].endswith(("%", "％"))]

    problems = Problems()
    for column, cells, given in zip(mapping.rated, ids.T, values.T, strict=True):
        faults = {reason: np.isin(cells, wrong) for reason, wrong in unread.items()}
        faults[_("This number is too large to score. Is the column an ID?")] = (
            np.abs(given) > LARGEST_MEASURE
        )
        if scale.is_measured and (signed := np.isin(cells, percentages)).any():
            # Beside 85%, a 0.9 is either 90% or 0.9%.
            said = _("Other cells in this column have a percent sign. Write them all the same way.")
            faults[said] = ~signed & (given > 0) & (given <= 1)
        for reason, rows in faults.items():
            if rows.any():
                shown = [table.texts[at] for at in np.unique(cells[rows]).tolist()]
                problems.add(reason, table.row_numbers[rows], column=column, values=shown)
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


def _measured(table: Table, texts: list[str]) -> Reader:
    # A million numbers come in a few hundred patterns of digits, and those show the mark.
    patterns = set("\0".join(texts).translate(_ONES).split("\0"))
    mark = _decimal_mark([_bare(pattern) for pattern in patterns])
    plain = re.compile(r"-?[0-9]{1,18}" + (f"([{mark}][0-9]{{1,20}})?" if mark else ""))

    def read(text: str) -> float | str:
        if plain.fullmatch(text):
            return float(text.replace(",", "."))
        bare = _bare(text)
        if _EITHER_WAY.fullmatch(bare) and not mark:
            return _(
                "It is unclear whether this has decimals or thousands. "
                "Write the numbers with a decimal point and no thousands separator."
            )
        if bare.count(",") + bare.count(".") > 1 or _EITHER_WAY.fullmatch(bare):
            fits = mark and _WRITTEN_WITH[mark].fullmatch(bare)
            bare = bare.replace("," if mark == "." else ".", "") if fits else ""
        if (number := to_number(bare)) is not None:
            return number
        return np.nan if is_no_answer(text, table) else _("This is not a number.")

    return read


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
