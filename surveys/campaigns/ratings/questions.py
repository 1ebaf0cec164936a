"""Which question each column of a ratings file answers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from models_engine.scales import Scale, Wording
from surveys.base.errors import Refused
from surveys.base.sheets import Table, fold
from surveys.indicators.checking import LONGEST_WORDING, check_layout
from surveys.indicators.layout import Indicator, Layout
from surveys.indicators.questionnaires import with_codes
from surveys.indicators.ratings_file import Item, Mapping, describe_items, listed

_CHINESE = re.compile("[\u4e00-\u9fff]")


def layout_from_headers(table: Table, mapping: Mapping, scale: Scale) -> tuple[Layout, Mapping]:
    """A questionnaire worded as the file is, and the mapping with its items in that order."""
    described = describe_items(table, mapping.rated)
    overall = described.pop() if mapping.overall else None
    groups: dict[tuple[str, str], list[Item]] = {}
    for item in described:
        groups.setdefault((item.group, "" if item.group else item.header), []).append(item)
    layout = Layout(
        scale,
        tuple(
            Indicator("", _worded(name), tuple(map(_item, items))) if name else _item(items[0])
            for (name, _header), items in groups.items()
        ),
        _item(overall) if overall else None,
        tuple(_worded(prompt.text) for prompt in describe_items(table, mapping.comments)),
    )
    layout = with_codes(layout)
    if not scale.is_measured:  # which reading the ballots refuses in better words
        check_layout(layout)
    in_order = tuple(item.header for items in groups.values() for item in items)
    return layout, replace(mapping, items=in_order)


def _item(item: Item) -> Indicator:
    return Indicator(item.code, _worded(item.text))


def _worded(text: str) -> Wording:
    text = " ".join(text.split())[:LONGEST_WORDING]
    return Wording(zh=text) if _CHINESE.search(text) else Wording(en=text)


def fit_questionnaire(table: Table, mapping: Mapping, layout: Layout) -> tuple[Mapping, list[int]]:
    """The mapping in the order of the layout's questions, and each comment column's prompt."""
    if len(mapping.rated) != len(layout.questions):
        raise Refused(
            _(
                "The questionnaire has %(questions)s rated questions, counting any overall item, "
                "but the columns chosen as ratings number %(columns)s."
            )
            % {"questions": len(layout.questions), "columns": len(mapping.rated)}
        )
    if len(mapping.comments) > len(layout.prompts):
        raise Refused(_("There are more columns of comments than the questionnaire has prompts."))
    names = [(one.code, one.wording.en, one.wording.zh) for one in layout.questions]
    places = _places(table, mapping.rated, names)
    rated = [column for _place, column in sorted(zip(places, mapping.rated, strict=True))]
    overall = rated.pop() if layout.overall else ""
    prompts = _places(table, mapping.comments, [(one.en, one.zh) for one in layout.prompts])
    return replace(mapping, items=tuple(rated), overall=overall), prompts


def _places(table: Table, columns: Sequence[str], names: Sequence[Sequence[str]]) -> list[int]:
    """Each column's question: by code or wording, or else in order if nothing speaks against it."""
    known = {fold(name): at for at, question in enumerate(names) for name in question if name}
    found = [
        known.get(fold(item.text), known.get(fold(item.header)))
        for item in describe_items(table, columns)
    ]
    matched = [at for at in found if at is not None]
    if len(set(matched)) == len(columns):
        return matched
    if all(at in (None, position) for position, at in enumerate(found)):
        return list(range(len(columns)))
    unsure = (c for c, at in zip(columns, found, strict=True) if at is None or found.count(at) > 1)
    raise Refused(
        _(
            "It is not clear which questions these columns answer: %(columns)s. "
            "Head each column with its question's code or wording."
        )
        % {"columns": listed(unsure)}
    )
