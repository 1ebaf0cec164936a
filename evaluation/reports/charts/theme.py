"""How every chart looks. The colours match the stylesheet's."""

from typing import Any

ACCENT = "#17558c"
CONTRAST = "#c8641b"
INK = "#1b2430"
MUTED = "#566171"
LINE = "#d9dee5"

LATIN_FONTS = "Liberation Sans, Helvetica, Arial, sans-serif"

#: Best to worst: blue through grey to orange, which stays apart with any colour blindness.
_RAMP = ("#17558c", "#7fb0d9", "#d5d8dc", "#eeb06a", "#a8480f")


def _cut_at(pixels: int) -> dict[str, str]:
    """Measuring labels is most of a drawing's time, so spare those that must fit."""
    return {"expr": f"length(datum.label) > {pixels // 12} ? {pixels} : 0"}


THEME: dict[str, Any] = {
    "font": f"Noto Sans CJK SC, PingFang SC, Microsoft YaHei, {LATIN_FONTS}",
    "aria": False,  # each chart has its numbers in a table
    "background": None,
    "view": {"stroke": None},
    "mark": {"color": ACCENT},
    "axis": {
        "labelColor": MUTED,
        "labelFontSize": 12,
        "titleColor": INK,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "labelLimit": _cut_at(250),
        "gridColor": "#eceff3",
        "domainColor": LINE,
        "tickColor": LINE,
    },
    "legend": {
        "orient": "bottom",
        "columns": 5,
        "labelLimit": 250,
        "labelColor": MUTED,
        "labelFontSize": 12,
        "titleColor": INK,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
    },
    "range": {"category": [ACCENT, CONTRAST, "#7fb0d9", MUTED, "#eeb06a", "#1a6340"]},
}

#: A phone gets its own drawing, since shrinking a wide one would shrink its text too.
NARROW = {
    "width": 310,
    "config": THEME
    | {
        "axis": THEME["axis"] | {"labelLimit": _cut_at(125), "labelSeparation": 6},
        "legend": THEME["legend"] | {"columns": 2, "labelLimit": 110},
    },
}


def ramp(count: int) -> list[str]:
    """Colours for `count` options, grades or tiers, best first."""
    stops = [bytes.fromhex(colour[1:]) for colour in _RAMP]
    if count % 2 == 0:  # an even scale has no middle
        del stops[2]
    colours = []
    for n in range(count):
        at = n * (len(stops) - 1) / max(count - 1, 1)
        below = min(int(at), len(stops) - 2)
        mixed = (a + (b - a) * (at - below) for a, b in zip(*stops[below : below + 2], strict=True))
        colours.append("#" + bytes(map(round, mixed)).hex())
    return colours
