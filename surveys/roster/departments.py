"""The department tree."""

from collections import defaultdict
from collections.abc import Mapping

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.audit import record
from surveys.base.errors import Refused
from surveys.base.sheets import fold
from surveys.roster.access import departments_under
from surveys.roster.models import Department, Person
from surveys.roster.turns import take_turn
from surveys.roster.usage import unused

Parents = Mapping[int, int | None]


def line_of(department: int | None, parents: Parents) -> list[int | None]:
    """A department, those above it, and the university."""
    line = [department]
    while (last := line[-1]) is not None:
        parent = parents.get(last)
        line.append(None if parent in line else parent)
    return line


def department_tree() -> list[tuple[int, Department]]:
    """Every department with its depth, each followed by those under it."""
    children = defaultdict(list)
    for department in Department.objects.all():
        children[department.parent_id].append(department)
    rows, waiting = [], [(0, top) for top in reversed(children[None])]
    while waiting:
        depth, department = waiting.pop()
        rows.append((depth, department))
        waiting += [(depth + 1, child) for child in reversed(children[department.pk])]
    return rows


@transaction.atomic
def save_department(
    department: Department, name: str, parent: Department | None, by: Person
) -> None:
    """Add a department, or rename or move one."""
    take_turn()  # also because two moves that are each fine could make a cycle together
    names = dict(Department.objects.values_list("pk", "name"))
    old_name = names.pop(department.pk, "")
    if fold(name) in map(fold, names.values()):
        raise Refused(_("There is already a department with this name."))
    if parent and department.pk and parent.pk in departments_under({department.pk}):
        raise Refused(_("A department cannot be part of itself or of one under it."))
    if old_name and fold(old_name) != fold(name) and old_name not in department.former_names:
        department.former_names.append(old_name)
    department.name, department.parent = name, parent
    department.save()
    action = (
        gettext_noop("Changed a department") if old_name else gettext_noop("Added a department")
    )
    record(by, action, f"{parent} › {name}" if parent else name)


@transaction.atomic
def delete_department(department: Department, by: Person) -> None:
    take_turn()
    empty = unused(Department.objects.filter(pk=department.pk, people=None, heads=None))
    if not empty.exists():
        raise Refused(
            _("Only a department with no sections, people, results or parts can be deleted.")
        )
    record(by, gettext_noop("Deleted a department"), department.name)
    department.delete()
