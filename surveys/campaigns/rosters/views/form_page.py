"""A page with one form, whose action may refuse."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from surveys.roster.sign_in.forms import showing_refusal


def form_page(
    request: HttpRequest,
    form_class: type[forms.Form],
    act: Callable[..., str],
    *,
    initial: dict[str, Any] | None = None,
    template: str = "shared/form_page.html",
    **context: Any,
) -> HttpResponse:
    """`act` gets the cleaned fields by name, and returns the address to go on to."""
    if request.method == "POST":
        form = form_class(request.POST, request.FILES)
        if form.is_valid():
            with showing_refusal(form):
                return redirect(act(**form.cleaned_data))
    else:
        form = form_class(initial=initial)
    return render(request, template, {"form": form, **context})
