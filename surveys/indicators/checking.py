"""The rules that every questionnaire keeps, however it was made."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from django.utils.translation import gettext as _

from models_engine.scales import MISSING, Scale, Wording
from surveys.base.errors import Refused
from surveys.indicators.layout import Indicator, Layout

MOST_ITEMS = 100
MOST_GROUPS = 40
MOST_LEVELS = 4
MOST_PROMPTS = 26  # a ballot box marks each comment with a letter
MOST_OPTIONS = MISSING - 1  # an answer is one byte
MOST_BUTTONS = 11  # a longer scale, such as percent, is answered with a number
MOST_POINTS = 1000
LONGEST_WORDING = 500
LONGEST_LABEL = 50

_CODE = re.compile(r"[A-Za-z0-9_.-]{1,20}")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class LayoutRefused(Refused):
    def __init__(self, faults: Sequence[str]) -> None:
        self.faults = list(faults)
        super().__init__("\n".join(faults))


def check_layout(layout: Layout) -> None:
    """Raise `LayoutRefused` with everything that is wrong."""
    faults = [*_tree_faults(layout), *_scale_faults(layout.scale)]
    if len(layout.prompts) > MOST_PROMPTS:
        faults.append(_("There can be up to %(limit)s comment prompts.") % {"limit": MOST_PROMPTS})
    for number, prompt in enumerate(layout.prompts, 1):
        faults += _wording_faults(prompt, _("Comment prompt %(number)s") % {"number": number})
    if faults:
        raise LayoutRefused(list(dict.fromkeys(faults)))


def outline(
    indicators: Sequence[Indicator], within: tuple[int, ...] = ()
) -> Iterator[tuple[tuple[int, ...], Indicator]]:
    """Every node, depth first, with its place: (2, 1) is the second group's first child."""
    for number, node in enumerate(indicators, 1):
        yield (*within, number), node
        yield from outline(node.children, (*within, number))


def _tree_faults(layout: Layout) -> Iterator[str]:
    rows = list(outline(layout.indicators))
    if not 0 < len(layout.items) <= MOST_ITEMS:
        yield _("A questionnaire has from 1 to %(limit)s items.") % {"limit": MOST_ITEMS}
        return
    if len(rows) - len(layout.items) > MOST_GROUPS:
        yield _("There can be up to %(limit)s groups.") % {"limit": MOST_GROUPS}
    if max(len(place) for place, _node in rows) > MOST_LEVELS:
        yield _("There can be up to %(limit)s levels.") % {"limit": MOST_LEVELS}
    named = [(_("Line %(number)s") % {"number": ".".join(map(str, at))}, node) for at, node in rows]
    if layout.overall:
        named.append((_("Overall item"), layout.overall))
        if layout.overall.children or layout.overall.reverse:
            yield _("The overall item cannot be a group or be reverse-scored.")
    uses = Counter(node.code.casefold() for _place, node in named)
    for place, node in named:
        yield from _wording_faults(node.wording, place)
        if not _CODE.fullmatch(node.code):
            yield _(
                "%(place)s: a code has up to 20 Latin letters, digits, dots, dashes or underscores."
            ) % {"place": place}
        elif uses[node.code.casefold()] > 1:
            yield _("The code %(code)s is used more than once.") % {"code": node.code}
        if node.children and node.reverse:
            yield _("%(place)s: only an item can be reverse-scored.") % {"place": place}


def _scale_faults(scale: Scale) -> Iterator[str]:
    points = scale.points
    if not _CODE.fullmatch(scale.name):
        yield _("A scale's name has up to 20 Latin letters, digits, dots, dashes or underscores.")
    if not 2 <= len(points) <= MOST_OPTIONS:
        yield _("A scale has from 2 to %(limit)s options.") % {"limit": MOST_OPTIONS}
        return
    if not all(0 <= n <= MOST_POINTS and round(n, 2) == n for n in points):
        yield _("Points run from 0 to %(limit)s, with up to two decimals.") % {"limit": MOST_POINTS}
        return
    if any(worse >= better for worse, better in pairwise(points)):
        yield _("Each option must be worth more points than the next worse one.")
        return
    if len(points) > MOST_BUTTONS and points != tuple(range(int(points[0]), int(points[-1]) + 1)):
        yield _(
            "A scale of more than %(limit)s options is answered by typing a number, so its points "
            "must be whole numbers with no gaps."
        ) % {"limit": MOST_BUTTONS}
    labels = [option.label for option in reversed(scale.options)]
    yield from _label_faults(labels, _("Option %(number)s"))
    if not 2 <= len(scale.grades) <= MOST_BUTTONS:
        yield _("A scale has from 2 to %(limit)s grades.") % {"limit": MOST_BUTTONS}
        return
    yield from _label_faults(scale.grades, _("Grade %(number)s"))
    cutoffs = scale.cutoffs
    if len(cutoffs) != len(scale.grades) - 1:
        yield _("Every grade but the lowest needs a cut-off.")
    elif not all(a > b for a, b in pairwise((scale.highest, *cutoffs, scale.lowest))):
        yield _(
            "Grade cut-offs must fall from each grade to the next, and lie between %(low)g and "
            "%(high)g."
        ) % {"low": scale.lowest, "high": scale.highest}


def _label_faults(labels: Sequence[Wording], place: str) -> Iterator[str]:
    for number, label in enumerate(labels, 1):
        yield from _wording_faults(label, place % {"number": number}, LONGEST_LABEL)
    for language in ("en", "zh"):
        for text, uses in Counter(label.pick(language) for label in labels).items():
            if text and uses > 1:
                yield _("The label “%(label)s” is used more than once.") % {"label": text[:50]}


def _wording_faults(wording: Wording, place: str, limit: int = LONGEST_WORDING) -> Iterator[str]:
    facts = {"place": place, "limit": limit}
    if not (wording.en.strip() or wording.zh.strip()):
        yield _("%(place)s: write its wording in at least one language.") % facts
    if max(len(wording.en), len(wording.zh)) > limit:
        yield _("%(place)s: the wording can have up to %(limit)s characters.") % facts
    if _UNSTORABLE.search(wording.en + wording.zh):
        yield _("%(place)s: the wording has a character that cannot be stored.") % facts
