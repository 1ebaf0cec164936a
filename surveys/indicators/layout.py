"""What a questionnaire asks, as plain immutable values."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

from models_engine.scales import Scale, Wording


@dataclass(frozen=True)
class Indicator:
    """A group of indicators or, with no children, an item that raters answer."""

    code: str
    wording: Wording
    children: tuple["Indicator", ...] = ()
    reverse: bool = False  # the scale's top option is this item's worst answer

    def items(self) -> Iterator["Indicator"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.items()

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        children = tuple(cls.from_data(child) for child in data["children"])
        return cls(data["code"], Wording(**data["wording"]), children, data["reverse"])


@dataclass(frozen=True)
class Layout:
    """A ballot is one answer code for each of `questions`, in that order, as the rater chose it."""

    scale: Scale
    indicators: tuple[Indicator, ...]
    overall: Indicator | None = None
    prompts: tuple[Wording, ...] = ()  # for comments
    allows_not_applicable: bool = True

    @cached_property
    def items(self) -> tuple[Indicator, ...]:
        return tuple(item for indicator in self.indicators for item in indicator.items())

    @cached_property
    def questions(self) -> tuple[Indicator, ...]:
        return (*self.items, self.overall) if self.overall else self.items

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(
            Scale.from_data(data["scale"]),
            tuple(Indicator.from_data(indicator) for indicator in data["indicators"]),
            Indicator.from_data(data["overall"]) if data["overall"] else None,
            tuple(Wording(**prompt) for prompt in data["prompts"]),
            data["allows_not_applicable"],
        )
