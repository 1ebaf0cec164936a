"""Choosing columns by name or glob, in any case or spacing."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase

from surveys.base.errors import Refused
from surveys.base.errors import gettext as _
from surveys.base.sheets import Table, fold

_LISTED = 30


def select_columns(table: Table, wanted: str | Iterable[str]) -> list[str]:
    """The headers that a comma-separated list of names and globs picks, in the order asked."""
    patterns = _split(table, wanted) if isinstance(wanted, str) else wanted
    return list(dict.fromkeys(h for pattern in patterns for h in _matching(table, pattern)))


def select_column(table: Table, name: str) -> str:
    first, *others = _matching(table, name)
    if others:
        raise Refused(
            _("“%(name)s” must be one column, but it matches %(columns)s.")
            % {"name": name, "columns": listed([first, *others])}
        )
    return first


def listed(texts: Iterable[str], limit: int = _LISTED) -> str:
    shown = [text if len(text) <= 40 else text[:39] + "…" for text in texts]
    return ", ".join(shown[:limit]) + (", …" if len(shown) > limit else "")


def _split(table: Table, wanted: str) -> list[str]:
    """Split at commas, except those inside a header: questions often have them."""
    headers = {fold(header) for header in table.headers}
    parts, patterns = re.split("[,，]", wanted), []
    while parts:
        lengths = range(len(parts), 1, -1)
        length = next((n for n in lengths if fold(",".join(parts[:n])) in headers), 1)
        patterns.append(",".join(parts[:length]).strip())
        parts = parts[length:]
    return [pattern for pattern in patterns if pattern]


def _matching(table: Table, pattern: str) -> list[str]:
    key = fold(pattern)
    if pattern in table.headers:
        named = [pattern]
    else:
        named = [header for header in table.headers if fold(header) == key]
    if named and f"{named[0]} (2)" not in table.headers:
        return named
    if named:
        raise Refused(
            _("The file has more than one column called “%(name)s”. Rename or delete one.")
            % {"name": named[0]}
        )
    # Brackets are literal: Google Forms has them in its headers.
    glob = key.replace("[", "[[]")
    matches = [header for header in table.headers if fnmatchcase(fold(header), glob)]
    # "Q*" should not pick "question time" where the file has Q1 and Q2.
    exact = [header for header in matches if fnmatchcase(header, pattern.replace("[", "[[]"))]
    if exact and _stems(exact).isdisjoint(_stems(set(matches) - set(exact))):
        return exact
    if matches:
        return matches
    message = _("The file has no column “%(name)s”.") % {"name": pattern}
    if close := get_close_matches(pattern, table.headers, n=1, cutoff=0.75):
        message += " " + _("Did you mean “%(name)s”?") % {"name": close[0]}
    columns = {"row": table.header_row, "columns": listed(table.headers)}
    raise Refused(message + " " + _("Its header, in row %(row)s, has: %(columns)s.") % columns)


def _stems(headers: Iterable[str]) -> set[str]:
    return {re.sub(r"\d+", "", fold(header)) for header in headers}
