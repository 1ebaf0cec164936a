"""From a table of existing ratings to ballots. Needs no database and no Django settings."""

from .answers import Answer, AnswerKey, DirectionNeeded, answer_key
from .ballots import Ballots, read_ballots, skipped_rows
from .columns import listed, select_column, select_columns
from .guessing import find_role, guess_items, guess_mapping, guess_overall, guess_scale
from .headers import Item, describe_items, known_headers
from .mapping import Mapping
from .measures import read_measures

__all__ = [
    "Answer",
    "AnswerKey",
    "Ballots",
    "DirectionNeeded",
    "Item",
    "Mapping",
    "answer_key",
    "describe_items",
    "find_role",
    "guess_items",
    "guess_mapping",
    "guess_overall",
    "guess_scale",
    "known_headers",
    "listed",
    "read_ballots",
    "read_measures",
    "select_column",
    "select_columns",
    "skipped_rows",
]
