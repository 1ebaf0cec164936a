"""Several teachers in one cell."""

import re

NOBODY = re.compile(r"(?i)|[-—–/]+|tb[acd]|staff|n/?a|none|待定|未定|未安排|无|無")
_MARKS = ",，;；、|\n"
# The surest first: a comma or a space may also be part of one name.
_SEPARATORS = (r"[;；、|\n]", r"[;；、|\n/&]| and ", rf"[{_MARKS}/&]| and ", rf"[{_MARKS}/\s]")
_NAME_WITH_ID = re.compile(
    r"\s*([^\[(（【]+?)\s*[\[(（【]([\w.-]*\d[\w.-]*)[\])）】][,，;；、|/\s]*"
)
_ID_WITH_NAME = re.compile(rf"\s*([\w.-]*\d[\w.-]*)/([^\d/{_MARKS}]+)[^{_MARKS}]*[{_MARKS}]*")
_SEVERAL_NAMES = re.compile(r"[;；、|].|[\u4e00-\u9fff]{2}\s*[,，/]\s*[\u4e00-\u9fff]{2}")


def split_teachers(ids: str, names: str) -> list[tuple[str, str]] | None:
    """(ID, name) pairs, or None if they do not pair up. An ID or a name may be empty."""
    if NOBODY.fullmatch(ids):
        if NOBODY.fullmatch(names):
            return []
        return _combined(names) or [("", names)]
    if combined := _combined(ids):
        return combined
    numbers = _split(rf"[{_MARKS}]", ids)
    finer = _split(_SEPARATORS[-1], ids)
    if len(finer) > len(numbers) and spread(names, len(finer)):
        numbers = finer if all(re.search(r"\d", part) for part in finer) else numbers
    if len(numbers) == 1 and _SEVERAL_NAMES.search(names):
        return None
    parts = spread(names, len(numbers))
    return list(zip(numbers, parts, strict=True)) if numbers and parts else None


def spread(cell: str, count: int, *, spaces: bool = True) -> list[str] | None:
    """The cell as one part for each of `count` teachers, or None if it has another number."""
    if count == 1 or not cell:
        return [cell] * count
    separators = _SEPARATORS if spaces and not re.search("[a-z] [A-Z]", cell) else _SEPARATORS[:-1]
    splits = (_split(separator, cell) for separator in separators)
    return next((parts for parts in splits if len(parts) == count), None)


def _split(separator: str, cell: str) -> list[str]:
    return [part for piece in re.split(separator, cell) if (part := piece.strip())]


def _combined(cell: str) -> list[tuple[str, str]]:
    """Teachers written as 张伟[T001] or as T001/张伟/教授."""
    for pattern, number, name in ((_NAME_WITH_ID, 2, 1), (_ID_WITH_NAME, 1, 2)):
        found, at = [], 0
        while match := pattern.match(cell, at):
            found.append((match[number], match[name].strip()))
            at = match.end()
        if at == len(cell) and not any(text[:1].isascii() and len(text) < 2 for _id, text in found):
            return found
    return []
