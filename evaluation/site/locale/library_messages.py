"""Messages that Django and REST framework ship without Chinese, marked for our catalogue."""

from django.utils.translation import gettext_lazy, ngettext_lazy

MESSAGES = (
    ngettext_lazy(
        "This password is too short. It must contain at least %d character.",
        "This password is too short. It must contain at least %d characters.",
    ),
    gettext_lazy("A valid biginteger is required."),
    gettext_lazy("Integer value too large to convert to float"),
)
