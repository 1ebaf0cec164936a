"""Small made-up rosters, written as lines of CSV."""

from surveys.campaigns.rosters.imports import import_roster
from surveys.roster.importing import (
    Mode,
    listings_of,
    propose_mappings,
    read_roster,
    read_sheets,
)
from surveys.roster.models import Enrolment, Teaching

HEADER = (
    "Department,Course code,Course name,Section,Teacher ID,Teacher name,Student ID,Student name"
)
ROWS = (
    "Maths,MA1,Algebra,MA1-01,T1,Ada,S1,Ann",
    "Maths,MA1,Algebra,MA1-01,T1,Ada,S2,Bob",
    "Maths,MA2,Geometry,MA2-01,T2,Carl,S1,Ann",
    "Arts,AR1,Drawing,AR1-01,T3,Dora,S3,Cy",
)


def csv(*lines):
    return "\n".join(lines).encode()


def roster_of(*files, term="Spring"):
    tables = read_sheets([(f"{n}.csv", content) for n, content in enumerate(files)])
    return read_roster(listings_of(tables, propose_mappings(tables)), term)


def load(*lines, term="Spring", mode=Mode.ADD):
    return import_roster(roster_of(csv(*lines), term=term), mode)


def enrolments(term="Spring"):
    rows = Enrolment.objects.filter(section__term__name=term)
    return set(rows.values_list("section__code", "student__number"))


def teachings(term="Spring"):
    rows = Teaching.objects.filter(section__term__name=term, left_out=False)
    return set(rows.values_list("section__code", "teacher__number"))


def changed(plan):
    return {
        f"{kind} {action}": count
        for kind, actions in plan.changes.items()
        for action, count in actions.items()
        if count
    }
