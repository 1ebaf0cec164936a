"""The places in an indicator tree where experts compare pairs, and what their answers amount to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from evaluation.scoring.models import Panel
from models_engine.matrix_reader import MAX_SIZE
from models_engine.pairwise import Judgement, Suggestion, ahp
from models_engine.study import ROOT
from surveys.indicators.layout import Indicator, Layout

#: For each pair, how many times the first indicator matters more; None until it is judged.
Ratios = Sequence[float | None]


@dataclass(frozen=True)
class Level:
    """A node of the tree, whose children are compared with each other."""

    code: str
    title: str
    children: tuple[Indicator, ...]

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        """In this order every third answer can contradict two earlier ones, so CR moves early."""
        return [(i, j) for j in range(len(self.children)) for i in range(j)]

    @cached_property
    def names(self) -> list[str]:
        return list(map(_name, self.children))

    @cached_property
    def contents(self) -> list[tuple[str, list[str]]]:
        """Each child that is a group, with what lies directly under it."""
        return [(_name(c), list(map(_name, c.children))) for c in self.children if c.children]


def _name(indicator: Indicator) -> str:
    return indicator.wording.pick(get_language()) or indicator.code


def levels_of(layout: Layout) -> list[Level]:
    """Every node that has from 2 to `MAX_SIZE` children, the top level first."""

    def walk(level: Level) -> Iterator[Level]:
        if 2 <= len(level.children) <= MAX_SIZE:
            yield level
        for child, name in zip(level.children, level.names, strict=True):
            yield from walk(Level(child.code, name, child.children))

    return list(walk(Level(ROOT, _("Teaching as a whole"), layout.indicators)))


def levels_asked(panel: Panel) -> list[Level]:
    return [level for level in levels_of(panel.layout) if level.code in panel.nodes]


@dataclass(frozen=True)
class Assessment:
    """One expert's answers at one level, finished or not."""

    level: Level
    ratios: Ratios

    @property
    def done(self) -> int:
        return sum(ratio is not None for ratio in self.ratios)

    @property
    def is_complete(self) -> bool:
        return self.done == len(self.level.pairs)

    @property
    def first_open(self) -> int:
        """The first pair with no judgement, counted from 1."""
        return self.ratios.index(None) + 1

    @property
    def counts(self) -> bool:
        return self.is_complete and self.judgement.consistent

    @cached_property
    def judgement(self) -> Judgement:
        """Pairs that are not judged yet are filled in as the others imply, by least squares."""
        size, pairs = len(self.level.children), self.level.pairs
        given = {
            p: ratio for p, ratio in zip(pairs, self.ratios, strict=False) if ratio is not None
        }
        matrix = np.ones((size, size))
        if given and not self.is_complete:
            first, second = np.eye(size)[np.array(list(given)).T]
            logs = np.linalg.lstsq(first - second, np.log(list(given.values())))[0]
            matrix = np.exp(logs[:, None] - logs).clip(1 / 9, 9)
        for (i, j), ratio in given.items():
            matrix[i, j], matrix[j, i] = ratio, 1 / ratio
        return ahp(matrix)

    @property
    def suggestion(self) -> Suggestion | None:
        """The judged pair that most hurts consistency, if the answers are inconsistent."""
        if self.judgement.consistent or not (worst := self.judgement.worst):
            return None
        return None if self.ratios[self.place_of(worst)] is None else worst

    def place_of(self, suggestion: Suggestion) -> int:
        return self.level.pairs.index((suggestion.row, suggestion.column))

    def advice(self) -> dict[str, object] | None:
        """The suggestion in words."""
        if not (worst := self.suggestion):
            return None
        first, second = self.level.names[worst.row], self.level.names[worst.column]
        return {
            "number": self.place_of(worst) + 1,
            "given": _in_words(first, second, worst.value),
            "suggested": _in_words(first, second, worst.suggested),
            "cr": worst.cr,
        }


def _in_words(first: str, second: str, ratio: float) -> str:
    if ratio < 1:
        first, second, ratio = second, first, 1 / ratio
    said = _("“%(first)s” matters more than “%(second)s” (%(strength)s out of 9).")
    if ratio == 1:
        said = _("“%(first)s” and “%(second)s” matter equally.")
    return said % {"first": first, "second": second, "strength": f"{ratio:.3g}"}
