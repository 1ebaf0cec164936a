from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from surveys.base.alphabet import Alphabetical
from surveys.roster.models.people import Person


class Department(models.Model):
    name = models.CharField(_("Name"), max_length=200, unique=True)
    parent = models.ForeignKey(
        "self",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="children",
        verbose_name=_("Part of"),
    )
    # The registrar's files go on using a name after the office has changed it.
    former_names = models.JSONField(default=list, editable=False)

    class Meta:
        ordering = [Alphabetical("name"), "pk"]
        constraints = [
            models.CheckConstraint(
                condition=~models.Q(parent=models.F("pk")), name="not_part_of_itself"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Term(models.Model):
    name = models.CharField(_("Name"), max_length=100, unique=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name


class Section(models.Model):
    """One group taking one course in one term."""

    term = models.ForeignKey(Term, models.PROTECT, related_name="sections", db_index=False)
    code = models.CharField(_("Section"), max_length=200)
    course_code = models.CharField(_("Course code"), max_length=100, blank=True)
    course_name = models.CharField(_("Course"), max_length=200)
    course_type = models.CharField(_("Course type"), max_length=100, blank=True)
    department = models.ForeignKey(
        Department, models.PROTECT, related_name="sections", verbose_name=_("Department")
    )
    # A cross-listed section's students rate the teachings of the section it is merged into.
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="merged"
    )
    left_out = models.BooleanField(_("Left out of evaluation"), default=False)
    by_hand = models.BooleanField(default=False)  # added or corrected here: imports keep it so
    dropped = models.BooleanField(default=False)  # left out by an import, so another may undo it

    class Meta:
        constraints = [
            # Some registrars number sections 01, 02… within each course.
            models.UniqueConstraint(fields=["term", "course_code", "code"], name="one_section"),
            models.CheckConstraint(
                condition=~models.Q(merged_into=models.F("pk")), name="not_merged_into_itself"
            ),
        ]

    def __str__(self) -> str:
        return self.code if self.course_name == self.code else f"{self.course_name} ({self.code})"


class Teaching(models.Model):
    """One teacher in one section: the thing that gets rated."""

    section = models.ForeignKey(Section, models.CASCADE, related_name="teachings", db_index=False)
    teacher = models.ForeignKey(Person, models.PROTECT, related_name="teachings")
    left_out = models.BooleanField(_("Left out of evaluation"), default=False)
    by_hand = models.BooleanField(default=False)  # imports do not drop it
    dropped = models.BooleanField(default=False)  # left out by an import, so another may undo it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["section", "teacher"], name="one_teaching")]

    def __str__(self) -> str:
        return f"{self.teacher} · {self.section}"


class Enrolment(models.Model):
    section = models.ForeignKey(Section, models.CASCADE, related_name="enrolments", db_index=False)
    student = models.ForeignKey(Person, models.PROTECT, related_name="enrolments")
    by_hand = models.BooleanField(default=False)  # imports do not drop it

    class Meta:
        constraints = [models.UniqueConstraint(fields=["section", "student"], name="one_enrolment")]


class SignOff(models.Model):
    """A head's word that their department's list for a term is right."""

    term = models.ForeignKey(Term, models.CASCADE, related_name="sign_offs", db_index=False)
    department = models.ForeignKey(Department, models.CASCADE, related_name="sign_offs")
    by = models.ForeignKey(Person, models.PROTECT, related_name="+")
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["term", "department"], name="one_sign_off")]
