from typing import ClassVar, Self

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import models
from django.db.models.functions import NullIf, Upper
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from surveys.base.alphabet import Alphabetical

BY_HOME_CLASS = Alphabetical(NullIf("home_class", models.Value("")))
#: The order of lists that are split up and handed to each class's counsellor.
CLASS_BY_CLASS = (
    Alphabetical("department__name").asc(nulls_last=True),
    BY_HOME_CLASS.asc(nulls_last=True),
    "number",
)


class Role(models.TextChoices):
    STUDENT = "student", _("Student")
    TEACHER = "teacher", _("Teacher")
    OBSERVER = "observer", _("Supervisor or peer")
    HEAD = "head", _("Department head")
    OFFICE = "office", _("Evaluation office")
    ADMIN = "admin", _("Administrator")


class Person(AbstractBaseUser):
    """Anyone on the roster. Roles are columns, so that checking one costs no query."""

    number = models.CharField(_("Student or staff ID"), max_length=64, unique=True)
    name = models.CharField(pgettext_lazy("person", "Name"), max_length=200)
    email = models.EmailField(_("E-mail address"), blank=True, db_index=True)  # lower case
    password = models.CharField(max_length=128, default=UNUSABLE_PASSWORD_PREFIX)
    sessions_ended = models.PositiveIntegerField(default=0)  # raising it ends every session
    # No time of the last sign-in: it would say when a student rated.
    last_login = None
    department = models.ForeignKey(
        "roster.Department",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="people",
        verbose_name=_("Department"),
    )
    # The group that a student belongs to in every course (行政班), as opposed to a section.
    home_class = models.CharField(_("Home class"), max_length=100, blank=True)
    language = models.CharField(max_length=10, choices=settings.LANGUAGES, blank=True)
    is_active = models.BooleanField(_("Can sign in"), default=True)
    is_erased = models.BooleanField(default=False)
    is_student = models.BooleanField(Role.STUDENT.label, default=False)
    is_teacher = models.BooleanField(Role.TEACHER.label, default=False)
    is_observer = models.BooleanField(Role.OBSERVER.label, default=False)
    is_head = models.BooleanField(Role.HEAD.label, default=False)  # true while `heads` has any
    is_office = models.BooleanField(Role.OFFICE.label, default=False)
    is_admin = models.BooleanField(Role.ADMIN.label, default=False)
    heads = models.ManyToManyField(
        "roster.Department", blank=True, related_name="heads", verbose_name=_("Head of")
    )

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    USERNAME_FIELD = "number"

    class Meta:
        constraints = [
            models.UniqueConstraint(Upper("number"), name="one_person_per_number"),
            models.CheckConstraint(
                condition=~models.Q(is_erased=True, is_active=True), name="erased_is_inactive"
            ),
        ]

    def __str__(self) -> str:
        return self.name or (gettext("Erased person") if self.is_erased else self.number)

    def get_session_auth_hash(self) -> str:
        return f"{super().get_session_auth_hash()}:{self.sessions_ended}"

    def has_role(self, *roles: Role) -> bool:
        return any(getattr(self, f"is_{role.value}") for role in roles)

    @property
    def roles(self) -> list[Role]:
        return [role for role in Role if self.has_role(role)]

    @property
    def runs_the_site(self) -> bool:
        """Whoever can sign in as such a person has their powers, so administrators guard them."""
        return self.is_office or self.is_admin
