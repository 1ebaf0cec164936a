"""The text of one cell."""

import math
import re
import unicodedata

_INVISIBLE = "\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\x00\x1a"
_PADDING = " \t\r\n\v\f\xa0\u2002\u2003\u2009\u202f\u3000" + _INVISIBLE
_IGNORED = re.compile(rf"[\s_{_INVISIBLE}]+")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)


def clean(text: str) -> str:
    text = text.strip(_PADDING)
    # Exporters write ="00123" to stop Excel from dropping the zeros.
    if text.startswith('="') and text.endswith('"') and text.count('"') == 2:
        text = text[2:-1]
    if text.isascii() and text.isprintable():
        return text
    # PostgreSQL stores no NUL.
    text = text.replace("\r\n", "\n").replace("\x00", "").replace("\xa0", " ")
    return unicodedata.normalize("NFC", text)


def fold(text: str) -> str:
    """A key under which spellings that differ in case, width, spacing or apostrophe are equal."""
    return _IGNORED.sub("", unicodedata.normalize("NFKC", text).casefold()).replace("’", "'")


def to_number(text: str) -> float | None:
    """A plain number with a decimal point or comma, or None. Thousands marks are not read."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if len(text) > 40 or not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace(",", "."))
    return number if math.isfinite(number) else None


def column_letter(index: int) -> str:
    """The spreadsheet's name for a column: 0 is A, 26 is AA."""
    before, last = divmod(index, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)
