"""The machine's fonts. Without a Chinese one, typst prints empty boxes and says nothing."""

from functools import cache
from typing import TYPE_CHECKING

from surveys.base.errors import gettext as _

if TYPE_CHECKING:
    from typst import Fonts

LATIN = ("Noto Sans", "Liberation Sans", "Helvetica Neue", "Segoe UI", "Arial", "DejaVu Sans")
CHINESE = (
    "Noto Sans CJK SC",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Source Han Sans CN",
    "PingFang SC",
    "Microsoft YaHei",
    "Hiragino Sans GB",
    "Heiti SC",
    "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei",
    "Droid Sans Fallback",
    "SimHei",
    "Noto Serif CJK SC",
    "Songti SC",
    "SimSun",
)


@cache
def system_fonts() -> "Fonts":
    from typst import Fonts

    return Fonts()


@cache
def installed(families: tuple[str, ...]) -> str | None:
    """The first of these families that the machine has."""
    present = set(system_fonts().families())
    return next((family for family in families if family in present), None)


def chinese_font_problem() -> str | None:
    """What to install, if Chinese cannot be printed. It renders nothing, so a fork may follow."""
    if installed(CHINESE):
        return None
    return _(
        "The server has no Chinese font, so it cannot put Chinese in a PDF. Install the package "
        "fonts-noto-cjk (Debian, Ubuntu) or google-noto-sans-cjk-fonts (Fedora), then restart "
        "Pingjiao."
    )
