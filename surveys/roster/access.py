"""Who may open a view. Sign-in is required everywhere unless a view is marked `public`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase

from surveys.roster.models import Department, Person, Role

View = Callable[..., HttpResponseBase]


class SignedInRequest(HttpRequest):
    user: Person


def allow(*roles: Role) -> Callable[[View], View]:
    """Open a view to these roles, or with none to anyone signed in. Others get 404."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: SignedInRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if roles and not request.user.has_role(*roles):
                raise Http404
            return view(request, *args, **kwargs)

        return guarded

    return decorate


public = login_not_required


def departments_under(roots: set[int]) -> set[int]:
    """The ids of these departments and of all below them."""
    parents = dict(Department.objects.order_by().values_list("pk", "parent_id"))
    found = set(roots)
    while below := {child for child, parent in parents.items() if parent in found} - found:
        found |= below
    return found


def departments_overseen_by(person: Person) -> set[int] | None:
    """The ids of the departments that a person oversees; None means all of them."""
    if person.is_office:
        return None
    if not person.is_head:
        return set()
    return departments_under(set(person.heads.values_list("pk", flat=True)))
