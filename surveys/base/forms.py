"""Showing a refusal where the user is looking, and pages that hold one form."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from surveys.base.errors import Refused


@contextmanager
def refusal_on(form: forms.BaseForm) -> Iterator[None]:
    """Put a refusal on the form, and carry on after the block."""
    try:
        yield
    except Refused as refusal:
        form.add_error(None, str(refusal))


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """Put a refusal on the next page, and carry on after the block."""
    try:
        yield
    except Refused as refusal:
        messages.error(request, str(refusal))


def form_page(
    request: HttpRequest,
    form_class: Callable[..., forms.BaseForm],
    act: Callable[..., str],
    *,
    initial: dict[str, Any] | None = None,
    **context: Any,
) -> HttpResponse:
    """`act` gets the cleaned fields by name, and returns the address to go on to.

    `context` is that of `shared/form_page.html`.
    """
    if request.method == "POST":
        form = form_class(request.POST, request.FILES)
        if form.is_valid():
            with refusal_on(form):
                return redirect(act(**form.cleaned_data))
    else:
        form = form_class(initial=initial)
    return render(request, "shared/form_page.html", {"form": form, **context})


def delete_page(
    request: HttpRequest, thing: object, delete: Callable[[], str], *, warning: str, back: str
) -> HttpResponse:
    """Ask first. `delete` returns the address to go on to."""
    title = _("Delete %(name)s") % {"name": thing}
    return form_page(
        request, forms.Form, delete, title=title, warning=warning, submit=_("Delete"), back=back
    )
