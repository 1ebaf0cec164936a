"""First guesses at a file's columns and scale, for the user to see and correct."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from models_engine.scales import (
    AGREEMENT,
    FIVE_GRADE,
    FOUR_LEVEL,
    MEASURED,
    PERCENT,
    Scale,
)
from surveys.base.errors import Refused
from surveys.base.errors import gettext as _
from surveys.base.sheets import Table, fold

from .answers import count_answers, is_no_answer, split_answer
from .columns import listed
from .headers import BOOKKEEPING, COMMENT, OVERALL, PERSONAL, ROLES, is_numbered, question_text
from .labels import label_codes
from .mapping import Mapping
from .measures import is_measure

_LABELLED = (FIVE_GRADE, FOUR_LEVEL, AGREEMENT)
_SAMPLED_ROWS = 2_000
_NEARLY_ALL = 0.97  # the rest are taken for typing mistakes, which reading then names
_SERIES = re.compile(r"([^\W\d]{1,12})[.-]?\d+([._-]?\d+)*[a-z]?(\W.*)?")


def guess_mapping(table: Table) -> Mapping:
    """For a file of ballots. `scale` is "" where the answers fit several scales or none."""
    roles = {role: find_role(table, role) for role in ROLES}
    if not roles["teacher"]:
        roles["teacher"], roles["teacher_name"] = roles["teacher_name"], ""
    roles["section"] = roles["section"] or roles["course"]
    taken = set(roles.values())
    overall = guess_overall(table, taken)
    items = guess_items(table, {*taken, overall})
    comments = [h for h in table.headers if h not in {*taken, overall, *items}]
    mapping = Mapping(
        items=tuple(items),
        overall=overall,
        teacher=roles["teacher"],
        teacher_name=roles["teacher_name"],
        section=roles["section"],
        course=roles["course"],
        department=roles["department"],
        comments=tuple(header for header in comments if _asks_for_comments(table, header)),
    )
    with suppress(Refused):
        return replace(mapping, scale=guess_scale(table, mapping.rated).name)
    return mapping


def _asks_for_comments(table: Table, header: str) -> bool:
    """By the wording only: a column of names must never be kept by a guess."""
    wording = fold(question_text(table, header))
    return bool(COMMENT.search(wording)) and not PERSONAL.search(wording)


def guess_overall(table: Table, taken: Collection[str] = ()) -> str:
    """The one column of ratings that is worded as an overall rating, or ""."""
    worded = [
        header
        for header in table.headers
        if header not in taken
        and OVERALL.search(fold(question_text(table, header)))
        and _holds_ratings(table, header)
    ]
    return worded[0] if len(worded) == 1 else ""


def guess_items(table: Table, taken: Collection[str] = ()) -> list[str]:
    """Columns of ratings. Where most of them are numbered, as Q1 to Q28 are, only those."""
    other = {*BOOKKEEPING, *(word for words in ROLES.values() for word in words)}
    candidates = [
        header
        for header in table.headers
        if header not in taken
        and other.isdisjoint((fold(header), fold(question_text(table, header))))
        and not re.fullmatch(r"\([A-Z]+\)|.*([ _.][Ii][Dd]|[a-z]I[Dd]|[号號])", header)
        and _holds_ratings(table, header)
    ]
    series = defaultdict(list)
    for header in candidates:
        if match := _SERIES.fullmatch(header.casefold()):
            series[match[1]].append(header)
    numbered = {header for headers in series.values() if len(headers) > 1 for header in headers}
    numbered.update(filter(is_numbered, candidates))
    if 2 * len(numbered) > len(candidates):
        return [header for header in candidates if header in numbered]
    return candidates


def guess_scale(table: Table, columns: Sequence[str], *, per_subject: bool = False) -> Scale:
    """The preset that the answers fit. `per_subject` allows means and measured values.

    Raises `Refused` where they fit several that would score differently, or none.
    """
    labels: Counter[str] = Counter()
    numbers: Counter[float] = Counter()
    counts = count_answers(table, columns)
    answers = [text for text in counts if not is_no_answer(text, table)]
    for text in answers:
        number, label = split_answer(text)
        if label:
            labels[label] += counts[text]
        if number is not None:
            numbers[number] += counts[text]

    fits = {scale: _labels_fitting(scale, labels) for scale in _LABELLED}
    if most := max(fits.values()):
        fitting = [scale for scale in _LABELLED if fits[scale] == most]
        # 一般 stands in for 中等, but it is four-level's own word.
        own = [scale for scale in fitting if _own_labels(scale) >= labels.keys()]
        fitting = own or fitting
    else:
        fitting = _scales_of_numbers(numbers, per_subject)
        if per_subject and not fitting and any(map(is_measure, answers)):
            fitting = [MEASURED]
    if len(fitting) == 1:
        return fitting[0]
    facts = {
        "answers": listed(sorted(answers), 8),
        "scales": listed(scale.name for scale in fitting),
    }
    if fitting:
        raise Refused(_("The answers (%(answers)s) fit several scales: %(scales)s.") % facts)
    if answers:
        raise Refused(_("The answers (%(answers)s) fit none of the preset scales.") % facts)
    raise Refused(_("The chosen columns hold no ratings."))


def _scales_of_numbers(numbers: Counter[float], per_subject: bool) -> list[Scale]:
    def nearly_all(values: Collection[float]) -> bool:
        strays = numbers.total() - sum(numbers[value] for value in values)
        return bool(values) and strays <= max(1, (1 - _NEARLY_ALL) * numbers.total())

    if nearly_all(small := [number for number in numbers if 1 <= number <= 5]):
        # As numbers, five-grade and agreement score alike.
        return [FIVE_GRADE] if max(small) > 4 else [FOUR_LEVEL, FIVE_GRADE]
    if nearly_all([number for number in numbers if number in FOUR_LEVEL.points]):
        return [FOUR_LEVEL]
    if not per_subject and nearly_all(
        [number for number in numbers if 0 <= number <= 100 and number.is_integer()]
    ):
        high = sum(count for number, count in numbers.items() if number > 20)
        return [PERCENT] if 2 * high > numbers.total() else []
    return []


def _labels_fitting(scale: Scale, labels: Counter[str]) -> int:
    known = label_codes(scale, labels)
    return sum(count for label, count in labels.items() if label in known)


def _own_labels(scale: Scale) -> set[str]:
    return set(label_codes(scale, ()))


def _holds_ratings(table: Table, header: str) -> bool:
    sample = table.head(_SAMPLED_ROWS)
    counts = count_answers(sample, [header])
    if all(is_no_answer(text, table) for text in counts):
        counts = count_answers(table, [header])
    answers = {text: split_answer(text)[1] for text in counts if not is_no_answer(text, table)}
    known = {label for scale in _LABELLED for label in label_codes(scale, set(answers.values()))}
    ratings = sum(
        counts[text]
        for text, label in answers.items()
        if not label or label in known or is_measure(text) or re.match(r"\d\s*[-–=(]\s*\D", text)
    )
    return 2 * ratings > sum(counts[text] for text in answers)


def find_role(table: Table, role: str) -> str:
    """The column whose header is usual for this key of `ROLES`, or ""."""
    by_key = {
        fold(wording).strip(":?*"): header
        for header in reversed(table.headers)
        for wording in (question_text(table, header), header)
    }
    return next((by_key[word] for word in ROLES[role] if word in by_key), "")
