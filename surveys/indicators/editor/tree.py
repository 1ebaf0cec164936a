"""The indicator tree while it is being edited, and the moves that rearrange it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from models_engine.scales import Wording
from surveys.indicators.checking import MOST_GROUPS, MOST_ITEMS, MOST_LEVELS
from surveys.indicators.layout import Indicator


@dataclass(eq=False)
class Node:
    """Unlike an `Indicator`, a group may be empty and a wording blank."""

    is_group: bool
    code: str = ""
    wording: Wording = field(default_factory=Wording)
    reverse: bool = False
    children: list["Node"] = field(default_factory=list)

    @classmethod
    def of(cls, indicator: Indicator) -> Self:
        children: list[Node] = [cls.of(child) for child in indicator.children]
        return cls(bool(children), indicator.code, indicator.wording, indicator.reverse, children)

    def indicator(self) -> Indicator:
        children = tuple(child.indicator() for child in self.children)
        return Indicator(self.code, self.wording, children, self.reverse)

    @property
    def levels(self) -> int:
        """How many it needs: a group needs one more for its items."""
        return 1 + max((child.levels for child in self.children), default=int(self.is_group))


class Line(NamedTuple):
    node: Node
    above: tuple[Node, ...]  # from the root to its parent
    place: tuple[int, ...]

    @property
    def number(self) -> str:
        return ".".join(map(str, self.place))

    @property
    def depth(self) -> int:
        return len(self.place)

    @property
    def moves(self) -> dict[str, bool]:
        return {move: _destination(self, move) is not None for move in MOVES}


MOVES = ("up", "down", "out", "in")


def lines(
    parent: Node, above: tuple[Node, ...] = (), place: tuple[int, ...] = ()
) -> Iterator[Line]:
    for number, node in enumerate(parent.children, 1):
        yield Line(node, (*above, parent), (*place, number))
        yield from lines(node, (*above, parent), (*place, number))


def _destination(line: Line, move: str) -> tuple[Node, int] | None:
    """The new parent, and the index among its other children."""
    parent, at = line.above[-1], line.place[-1] - 1
    if move == "in":
        before = parent.children[at - 1]
        fits = at and before.is_group and line.depth + line.node.levels <= MOST_LEVELS
        return (before, len(before.children)) if fits else None
    if move == "out":
        return (line.above[-2], line.place[-2]) if line.depth > 1 else None
    step = -1 if move == "up" else 1
    if 0 <= at + step < len(parent.children):
        return parent, at + step
    if line.depth > 1:  # from the end of a group on into the next one
        uncles, beside = line.above[-2].children, line.place[-2] - 1 + step
        if 0 <= beside < len(uncles) and uncles[beside].is_group:
            return uncles[beside], len(uncles[beside].children) if move == "up" else 0
    return None


def move_line(line: Line, move: str) -> None:
    if destination := _destination(line, move):
        line.above[-1].children.remove(line.node)
        destination[0].children.insert(destination[1], line.node)


class Removed(NamedTuple):
    """Enough to undo `remove_line`."""

    node: Node
    place: tuple[int, ...]
    children: int


def put_back(root: Node, removed: Removed) -> None:
    groups = {line.place: line.node for line in lines(root) if line.node.is_group}
    siblings = groups.get(removed.place[:-1], root).children
    stretch = slice(removed.place[-1] - 1, removed.place[-1] - 1 + removed.children)
    removed.node.children = siblings[stretch]
    siblings[stretch] = [removed.node]


def remove_line(line: Line) -> Removed:
    """What was in a group takes its place, so one click never costs more than one line."""
    at = line.place[-1] - 1
    line.above[-1].children[at : at + 1] = line.node.children
    return Removed(line.node, line.place, len(line.node.children))


def has_room(root: Node, is_group: bool) -> bool:
    same = sum(line.node.is_group == is_group for line in lines(root))
    return same < (MOST_GROUPS if is_group else MOST_ITEMS)


def add_node(root: Node, is_group: bool, line: Line | None = None) -> Node | None:
    """Add at the end of the tree or of a group, or after an item. A new group gets an item."""
    node = Node(is_group, children=[Node(False)] if is_group else [])
    if not (has_room(root, is_group) and has_room(root, False)):
        return None
    if line is None:
        root.children.append(node)
    elif not line.node.is_group:
        line.above[-1].children.insert(line.place[-1], node)
    elif line.depth + node.levels <= MOST_LEVELS:
        line.node.children.append(node)
    else:
        return None
    return node
