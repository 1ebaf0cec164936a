"""Which column of a ratings file holds what."""

from dataclasses import asdict, dataclass, field
from typing import Any, Self


@dataclass(frozen=True)
class Mapping:
    """Every column is named by its header; "" means that the file has none."""

    items: tuple[str, ...]
    overall: str = ""
    teacher: str = ""
    teacher_name: str = ""
    section: str = ""
    course: str = ""
    department: str = ""
    comments: tuple[str, ...] = ()
    scale: str = ""
    #: Whether a numbered answer counts from the best option. None: only if the file shows it.
    one_is_best: bool | None = None
    #: An answer's text → its code, or `MISSING`, for wordings that are not recognised.
    overrides: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        items = tuple(item for item in dict.fromkeys(self.items) if item != self.overall)
        object.__setattr__(self, "items", items)
        object.__setattr__(self, "comments", tuple(self.comments))

    @property
    def rated(self) -> tuple[str, ...]:
        return (*self.items, self.overall) if self.overall else self.items

    @property
    def details(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.teacher_name, self.course, self.department)))

    @property
    def columns(self) -> tuple[str, ...]:
        used = (self.teacher, self.section, *self.details, *self.rated, *self.comments)
        return tuple(dict.fromkeys(filter(None, used)))

    def to_data(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        return cls(**data)
