from django.utils import translation

from surveys.base.errors import gettext


def test_messages_follow_the_active_language():
    with translation.override("zh-hans"):
        assert gettext("Enter a number.") == translation.gettext("Enter a number.")
        assert gettext("Enter a number.") != "Enter a number."
