"""Choosing columns by name or glob, in any case or spacing."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase

from surveys.base import prose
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
    """The first few, each cut short."""
    shown = [text if len(text) <= 40 else text[:39] + "…" for text in texts]
    return prose.listed([*shown[:limit], "…"] if len(shown) > limit else shown)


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
    headers, key = table.headers, fold(pattern)
    matches = (
        [header for header in headers if header == pattern]
        or [header for header in headers if fold(header) == key]
        or _globbed(headers, pattern)
    )
    for header in matches:
        if f"{header} (2)" in headers:
            raise Refused(
                _("The file has more than one column called “%(name)s”. Rename or delete one.")
                % {"name": header}
            )
    if matches:
        return matches
    sentences = [_("The file has no column “%(name)s”.") % {"name": pattern}]
    if close := get_close_matches(pattern, headers, n=1, cutoff=0.75):
        sentences.append(_("Did you mean “%(name)s”?") % {"name": close[0]})
    columns = {"row": table.header_row, "columns": listed(headers)}
    sentences.append(_("Its header, in row %(row)s, has: %(columns)s.") % columns)
    raise Refused(prose.paragraph(sentences))


def _globbed(headers: Sequence[str], pattern: str) -> list[str]:
    """Where some headers match in the pattern's own case, "Q*" takes q2 but not "quarter"."""
    # Brackets are a set of characters, as in Q[1-5], unless they are a Google Forms header's own.
    for glob in (pattern.replace("[", "[[]"), pattern):
        stems = {_stem(header) for header in headers if fnmatchcase(header, glob)}
        matches = [header for header in headers if fnmatchcase(_loose(header), _loose(glob))]
        if matches:
            return [header for header in matches if not stems or _stem(header) in stems]
    return []


def _loose(text: str) -> str:
    return "_".join(map(fold, text.split("_")))


def _stem(header: str) -> str:
    return re.sub(r"\d+", "", fold(header))
