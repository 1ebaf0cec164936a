from surveys.roster.models.courses import Department, Enrolment, Section, SignOff, Teaching, Term
from surveys.roster.models.people import Person, Role
from surveys.roster.models.sign_in import RateCounter, SignInToken

__all__ = [
    "Department",
    "Enrolment",
    "Person",
    "RateCounter",
    "Role",
    "Section",
    "SignInToken",
    "SignOff",
    "Teaching",
    "Term",
]
