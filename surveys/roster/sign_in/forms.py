from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

AS_TYPED = {"autocapitalize": "none", "spellcheck": "false"}


def _password(
    label: StrOrPromise, autocomplete: str, help_text: StrOrPromise = ""
) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(
        label=label, help_text=help_text, strip=False, max_length=256, widget=widget
    )


class NameForm(forms.Form):
    username = forms.CharField(
        label=_("Student or staff ID, or e-mail address"),
        max_length=254,
        widget=forms.TextInput({"autocomplete": "username", **AS_TYPED}),
    )


class PasswordForm(NameForm):
    password = _password(_("Password"), "current-password")


class CodeForm(NameForm):
    code = forms.CharField(
        label=_("Code on your slip"),
        max_length=40,
        widget=forms.TextInput({"autocomplete": "off", **AS_TYPED}),
    )


class NewPasswordForm(forms.Form):
    password = _password(
        _("New password"),
        "new-password",
        _("At least 10 characters, not only digits, and nothing like your name or ID."),
    )
    repeat = _password(_("New password, once more"), "new-password")

    def clean_repeat(self) -> str:
        repeat: str = self.cleaned_data["repeat"]
        if repeat != self.cleaned_data.get("password", repeat):
            raise forms.ValidationError(_("The two passwords differ."))
        return repeat


class ChangePasswordForm(NewPasswordForm):
    current = _password(_("Current password"), "current-password")

    field_order = ["current"]


class FirstAdminForm(NewPasswordForm):
    name = forms.CharField(label=_("Your name"), max_length=200)
    number = forms.CharField(
        label=_("Your staff ID"),
        max_length=64,
        help_text=_("You sign in with this. If you also teach, use the ID on the roster."),
        widget=forms.TextInput({"autocomplete": "username", **AS_TYPED}),
    )
    email = forms.EmailField(label=_("E-mail address (optional)"), max_length=254, required=False)

    field_order = ["name", "number", "email"]


class LanguageForm(forms.Form):
    language = forms.ChoiceField(label=_("Language of pages and mail"), choices=settings.LANGUAGES)
