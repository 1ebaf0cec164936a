from surveys.roster.models import sign_in
from surveys.roster.models.courses import Department, Enrolment, Section, SignOff, Teaching, Term
from surveys.roster.models.people import Person, Role

__all__ = [
    "Department",
    "Enrolment",
    "Person",
    "Role",
    "Section",
    "SignOff",
    "Teaching",
    "Term",
    "sign_in",
]
