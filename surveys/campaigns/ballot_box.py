"""The format of a ballot box. Both parts are sorted, so neither tells who came first.

Answers: one byte per question, one ballot after another.
Comments: each is its prompt's letter (A, B…), its text and `END`.
"""

from bisect import bisect, insort
from collections.abc import Iterable
from dataclasses import dataclass

END = "\x1e"

# Control characters would break the format or the database; tabs and line breaks are kept.
_UNPRINTABLE = dict.fromkeys({*range(32), 127} - {9, 10})


@dataclass(frozen=True, repr=False)  # no repr: answers must not reach a log by accident
class Ballot:
    answers: bytes
    comments: tuple[str, ...] = ()  # one per prompt; empty where the rater wrote nothing


def plain_text(text: str) -> str:
    return text.translate(_UNPRINTABLE).strip()


def with_answers(packed: bytes, answers: bytes) -> bytes:
    width = len(answers)
    starts = range(0, len(packed), width)
    at = width * bisect(starts, answers, key=lambda start: packed[start : start + width])
    return packed[:at] + answers + packed[at:]


def with_comments(packed: str, comments: Iterable[tuple[int, str]]) -> str:
    """Add (prompt index, text) pairs, leaving out empty texts."""
    entries = packed.split(END)[:-1]
    for prompt, typed in comments:
        if text := plain_text(typed):
            insort(entries, chr(ord("A") + prompt) + text)
    return END.join([*entries, ""])


def pack_answers(ballots: Iterable[bytes]) -> bytes:
    return b"".join(sorted(ballots))


def unpack_comments(packed: str) -> list[tuple[int, str]]:
    return [(ord(entry[0]) - ord("A"), entry[1:]) for entry in packed.split(END)[:-1]]
