"""The editor's whole state. It lives in the form, which is sent back at every step."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from django.http import QueryDict
from django.utils.translation import gettext as _

from models_engine.scales import FIVE_GRADE, Wording
from surveys.base.errors import Refused
from surveys.indicators.checking import MOST_LEVELS, LayoutRefused
from surveys.indicators.editor.scale import DraftScale, Step
from surveys.indicators.editor.tree import Line, Node, Removed, lines
from surveys.indicators.layout import Indicator, Layout
from surveys.indicators.steps import typed


@dataclass
class Draft:
    name: str
    root: Node
    scale: DraftScale
    overall: Node  # left out if it has no wording
    prompts: list[Step]
    allows_not_applicable: bool = True
    removed: Removed | None = None  # by the last step

    @classmethod
    def blank(cls) -> Self:
        root = Node(True, children=[Node(True, children=[Node(False), Node(False)])])
        return cls("", root, DraftScale.of(FIVE_GRADE), Node(False), [Step()])

    @classmethod
    def of(cls, name: str, layout: Layout) -> Self:
        return cls(
            name,
            Node.of(Indicator("", Wording(), layout.indicators)),
            DraftScale.of(layout.scale),
            Node.of(layout.overall) if layout.overall else Node(False),
            [Step(wording=prompt) for prompt in layout.prompts],
            layout.allows_not_applicable,
        )

    @classmethod
    def from_post(cls, post: QueryDict) -> Self:
        return cls(
            typed(post, "name"),
            _posted_tree(post),
            DraftScale(_steps(post, "option"), _steps(post, "grade"), "is_range" in post),
            Node(False, typed(post, "overall"), _wording(post, "overall")),
            _steps(post, "prompt"),
            "allows_not_applicable" in post,
            _posted_removal(post),
        )

    @property
    def lines(self) -> list[Line]:
        return list(lines(self.root))

    def layout(self) -> Layout:
        faults = [
            _("Line %(number)s: this group is empty. Add an item to it, or remove it.")
            % {"number": line.number}
            for line in self.lines
            if line.node.is_group and not line.node.children
        ]
        try:
            scale = self.scale.scale()
        except Refused as refusal:
            raise LayoutRefused([*faults, str(refusal)]) from None
        if faults:
            raise LayoutRefused(faults)
        return Layout(
            scale,
            self.root.indicator().children,
            self.overall.indicator() if self.overall.wording != Wording() else None,
            tuple(prompt.wording for prompt in self.prompts if prompt.wording != Wording()),
            self.allows_not_applicable,
        )


def _prefixes(post: QueryDict, kind: str) -> Iterator[str]:
    for number in range(len(post)):
        if f"{kind}{number}-en" not in post:
            return
        yield f"{kind}{number}"


def _wording(post: QueryDict, prefix: str) -> Wording:
    return Wording(typed(post, f"{prefix}-en"), typed(post, f"{prefix}-zh"))


def _steps(post: QueryDict, kind: str) -> list[Step]:
    return [Step(typed(post, prefix), _wording(post, prefix)) for prefix in _prefixes(post, kind)]


def _posted_node(post: QueryDict, prefix: str) -> tuple[str, Node]:
    """A line has one hidden field, "place kind code": Django takes 1,000 fields a request."""
    place, kind, code, *_rest = [*typed(post, prefix).split(), "", "", ""]
    return place, Node(kind == "group", code, _wording(post, prefix), f"{prefix}-reverse" in post)


def _posted_removal(post: QueryDict) -> Removed | None:
    place, node = _posted_node(post, "removed")
    if match := re.fullmatch(r"((?:[1-9]\d{0,2}\.){1,4})(\d{1,3})", place):
        children = int(match[2]) if node.is_group else 0
        return Removed(node, tuple(map(int, match[1].split(".")[:-1])), children)
    return None


def _posted_tree(post: QueryDict) -> Node:
    open_groups = [Node(True)]
    depths = {str(depth): depth for depth in range(1, MOST_LEVELS + 1)}
    for prefix in _prefixes(post, "line"):
        depth, node = _posted_node(post, prefix)
        del open_groups[depths.get(depth, 1) :]
        open_groups[-1].children.append(node)
        if node.is_group:
            open_groups.append(node)
    return open_groups[0]
