"""Which option each distinct answer in a file stands for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from models_engine.scales import MISSING, Scale
from surveys.base.errors import Refused
from surveys.base.errors import gettext as _
from surveys.base.prose import listed
from surveys.base.sheets import Table, to_number

from .headers import is_wenjuanxing
from .labels import NO_ANSWER, label_codes, label_key

_NUMBER = r"(?P<number>\d+(?:[.,]\d+)?)\s*(?:分|points?|pts?|%)?"
_LABEL = r"(?P<label>[^\d()]+?)"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        _NUMBER,
        rf"\(?{_NUMBER}[-–—=:.、()\s]+{_LABEL}\)?",  # 4 - Agree
        rf"{_LABEL}[-–—=:(]\s*{_NUMBER}\)?",  # 优秀(90分)
        rf"[A-H]\s*[.、)]\s*{_LABEL}",  # A. 优秀
    )
]
_LONGEST_ANSWER = 80
_WENJUANXING_BLANKS = ("-2", "-3")  # left empty, and skipped


class DirectionNeeded(Refused):
    """The file does not tell whether 1 is the best option or the worst."""


@dataclass(frozen=True)
class Answer:
    text: str
    code: int | None  # an index into the scale's options, `MISSING`, or None if off the scale
    count: int  # cells


@dataclass(frozen=True)
class AnswerKey:
    answers: tuple[Answer, ...]  # best first, then no answer, then those off the scale
    #: Some answers are numbers that could count from either end.
    reversible: bool
    one_is_best: bool
    #: The numbers come from 问卷星 or have unknown labels, and the user has given no direction.
    needs_direction: bool

    def require_direction(self) -> None:
        if self.needs_direction:
            raise DirectionNeeded(
                _(
                    "The file numbers its answers by their place in a list, so 1 may be the best "
                    "option or the worst. Say which it is."
                )
            )


def count_answers(table: Table, columns: Iterable[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for column in columns:
        texts, codes = table.distinct(column)
        counts.update(dict(zip(texts, np.bincount(codes).tolist(), strict=True)))
    return counts


def split_answer(text: str) -> tuple[float | None, str]:
    """An answer's number and its label key; either may be absent."""
    if (number := to_number(text)) is not None:
        return number, ""
    if len(text) <= _LONGEST_ANSWER:
        plain = unicodedata.normalize("NFKC", text)
        for form in _FORMS:
            if match := form.fullmatch(plain):
                parts = match.groupdict()
                label = label_key(parts.get("label", ""))
                if label or "label" not in parts:
                    return to_number(parts.get("number", "")), label
    return None, label_key(text)


def is_no_answer(text: str, table: Table) -> bool:
    if text in _WENJUANXING_BLANKS:
        return is_wenjuanxing(table)
    number, label = split_answer(text)
    return label in NO_ANSWER and (bool(label) or number is None)


def answer_key(
    table: Table,
    columns: Sequence[str],
    scale: Scale,
    one_is_best: bool | None = None,
    overrides: Mapping[str, int] | None = None,
) -> AnswerKey:
    """Read every distinct answer in `columns` as a label, as points or as a position.

    A label means what it says, whichever way the numbers run.
    """
    counts = count_answers(table, columns)
    parts = {text: split_answer(text) for text in counts}
    labels = label_codes(scale, {label for _number, label in parts.values()})
    chosen = {_override_key(text): code for text, code in (overrides or {}).items()}
    size = len(scale.options)
    if not all(code == MISSING or 0 <= code < size for code in chosen.values()):
        raise Refused(_("An answer is mapped to an option that the scale does not have."))

    codes: dict[str, int | None] = {}
    numbers: dict[str, float] = {}
    anchors = []  # for each answer such as "1 - Excellent": does it count from the best?
    for text, (number, label) in parts.items():
        if (key := _override_key(text)) in chosen:
            codes[text] = chosen[key]
        elif label in labels and to_number(label) is None:
            code = labels[label]
            if number is None or number in (code + 1, size - code, scale.points[code]):
                codes[text] = code
            else:
                numbers[text] = number  # "3 - Good" is from a list that has "4 - Very good"
            if number in (code + 1, size - code) and code + 1 != size - code:
                anchors.append(number == size - code)
        elif is_no_answer(text, table):
            codes[text] = MISSING
        elif number is not None:
            numbers[text] = number
        else:
            codes[text] = None

    positions = [float(position) for position in range(1, size + 1)]
    # Where the points are, say, 0 to 4, a 5 is a mistake and no sign that all are positions.
    has_positions = list(scale.points) == positions or set(scale.points).isdisjoint(positions)
    reversible = has_positions and any(1 <= number <= size for number in numbers.values())
    is_listed = is_wenjuanxing(table) or any(parts[text][1] for text in numbers)
    undecided = one_is_best is None and len(set(anchors)) != 1 and is_listed
    if one_is_best is None:
        one_is_best = bool(anchors) and all(anchors)
    by_number = {points: code for code, points in enumerate(scale.points)}
    if has_positions:
        by_number |= zip(positions[::-1] if one_is_best else positions, range(size), strict=True)
    codes |= {text: by_number.get(number) for text, number in numbers.items()}

    answers = [Answer(text, codes[text], count) for text, count in counts.items()]
    answers.sort(key=lambda a: (a.code is None, a.code == MISSING, -(a.code or 0), a.text))
    return AnswerKey(
        tuple(answers),
        reversible=reversible,
        one_is_best=one_is_best and reversible,
        needs_direction=reversible and undecided,
    )


def _override_key(text: str) -> str:
    return text if to_number(text) is not None else label_key(text) or text


def off_scale_message(scale: Scale) -> str:
    if len(scale.options) > 11:
        return _("This is not on the scale, which has whole numbers from %(low)g to %(high)g.") % {
            "low": scale.lowest,
            "high": scale.highest,
        }
    options = listed(
        " ".join(dict.fromkeys(filter(None, (f"{o.points:g}", o.label.en, o.label.zh))))
        for o in reversed(scale.options)
    )
    return _("This is not on the scale, whose options are: %(options)s.") % {"options": options}
