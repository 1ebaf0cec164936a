"""A person's own password and language."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from surveys.base.forms import refusal_on
from surveys.base.outbox import can_send_mail
from surveys.roster.access import SignedInRequest, allow
from surveys.roster.models import Person
from surveys.roster.sign_in import forms, sessions
from surveys.roster.sign_in.passwords import choose_password, verify_current_password


@allow()
def account(request: SignedInRequest) -> HttpResponse:
    initial = {"language": request.user.language or get_language()}
    form = forms.LanguageForm(request.POST or None, initial=initial)
    if form.is_valid():
        language = form.cleaned_data["language"]
        Person.objects.filter(pk=request.user.pk).update(language=language)
        return sessions.with_language(redirect("account"), language)
    return render(request, "sign_in/account.html", {"form": form})


@allow()
def password(request: SignedInRequest) -> HttpResponse:
    """Whoever finds a browser left signed in must not be able to make the account theirs.

    So this takes the current password, or a sign-in by other means a moment ago.
    """
    person, is_reset = request.user, sessions.may_reset_password(request)
    onward = sessions.next_path(request) or reverse("home")
    form = (forms.NewPasswordForm if is_reset else forms.ChangePasswordForm)(request.POST or None)
    if form.is_valid():
        with refusal_on(form):
            if not is_reset:
                verify_current_password(person, form.cleaned_data["current"])
            choose_password(person, form.cleaned_data["password"])
            sessions.keep_after_password_change(request, person)
            messages.success(request, _("Your password is saved."))
            return HttpResponseRedirect(onward)
    context = {
        "form": form if is_reset or person.has_usable_password() else None,
        "is_reset": is_reset,
        "onward": onward,
        "can_mail": can_send_mail() and person.email,
    }
    return render(request, "sign_in/password.html", context)
