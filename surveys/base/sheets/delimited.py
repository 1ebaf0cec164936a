"""CSV and its relatives."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain

from surveys.base.errors import Refused
from surveys.base.errors import gettext as _

from .grid import Grid, grid_from_rows
from .limits import Limits

_DELIMITERS = ",;\t|"
_SAMPLE_LINES = 40
_SAMPLE_CHARACTERS = 20_000
_EXCEL_HINT = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*\s*', re.IGNORECASE)


def read_delimited(text: io.TextIOBase, limits: Limits) -> Grid:
    lines = _bounded_lines(text, limits)
    sample: list[str] = []
    filled = size = 0
    for line in lines:
        sample.append(line)
        filled, size = filled + bool(line.strip()), size + len(line)
        if filled >= _SAMPLE_LINES or size >= _SAMPLE_CHARACTERS:
            break
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        delimiter, sample[0] = hint[1], "\n"
    else:
        delimiter = _detect_delimiter("".join(sample))
    return grid_from_rows(_records(chain(sample, lines), delimiter), limits)


def _bounded_lines(text: io.TextIOBase, limits: Limits) -> Iterator[str]:
    # One endless line of commas would otherwise become one endless list.
    longest = limits.columns * 1_000
    while line := text.readline(longest):
        if len(line) == longest:
            raise Refused(
                _("The file has a line longer than the limit of %(limit)s characters.")
                % {"limit": f"{longest:,}"}
            )
        yield line


def _detect_delimiter(sample: str) -> str:
    candidates = [delimiter for delimiter in _DELIMITERS if delimiter in sample]
    if len(candidates) < 2:
        return candidates[0] if candidates else ","
    import clevercsv

    dialect = clevercsv.Detector().detect(sample[:_SAMPLE_CHARACTERS], delimiters=candidates)
    return str((dialect and dialect.delimiter) or max(candidates, key=sample.count))


def _records(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    number = 0
    try:
        # Strict, or one unclosed quotation mark would silently swallow the rows after it.
        for record in csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True):
            number += 1
            yield record
    except csv.Error:
        raise Refused(
            _(
                "Row %(row)s has a quotation mark that is out of place or never closed, "
                "or a cell of more than %(limit)s characters."
            )
            % {"row": number + 1, "limit": f"{csv.field_size_limit():,}"}
        ) from None
