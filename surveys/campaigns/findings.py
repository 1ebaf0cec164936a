"""What a readiness check reports."""

from collections.abc import Sequence
from dataclasses import dataclass

MOST_EXAMPLES = 10


@dataclass(frozen=True)
class Finding:
    message: str  # a whole, translated sentence
    blocks: bool = False  # otherwise a warning, with which the campaign can still open
    url: str = ""  # where to put it right
    examples: Sequence[tuple[str, str]] = ()  # a name and its address, for a few of the cases
