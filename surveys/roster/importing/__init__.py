"""Importing a roster: listings are read into a `Roster`, which is checked, planned and applied."""

from .fields import FIELDS
from .files import listings_of, read_sheets, roster_template
from .listing import Listing
from .mapping import propose_mappings
from .plan import Mode, Plan
from .planning import plan_import
from .roster import Roster, read_roster

__all__ = [
    "FIELDS",
    "Listing",
    "Mode",
    "Plan",
    "Roster",
    "listings_of",
    "plan_import",
    "propose_mappings",
    "read_roster",
    "read_sheets",
    "roster_template",
]
