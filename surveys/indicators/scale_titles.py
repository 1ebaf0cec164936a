from django.utils.translation import gettext as _


def scale_titles() -> dict[str, str]:
    """The preset scales that raters can answer on."""
    return {
        "four-level": _("Four levels, Excellent to Poor (90, 75, 60, 45)"),
        "five-grade": _("Five grades, Excellent to Fail (5 to 1)"),
        "agreement": _("Strongly agree to Strongly disagree (5 to 1)"),
        "percent": _("Whole numbers from 0 to 100"),
    }
