"""The kinds of chart on dashboards and model pages, as Vega-Lite specifications."""

from collections.abc import Mapping, Sequence
from typing import Any

from evaluation.reports.charts.drawing import Spec
from evaluation.reports.charts.theme import ACCENT, CONTRAST, INK, MUTED, ramp
from evaluation.reports.formats import shown

WIDTH, HEIGHT, ROW = 520, 210, 22

Numbers = Sequence[float | None]
#: A name, a mean, and the ends of its interval.
Estimated = tuple[str, float, float | None, float | None]

# A name's place goes in front of it, which keeps the order and tells namesakes apart.
_UNKEYED = {"labelExpr": "slice(datum.label, 4)"}
_NO_LINES = {"ticks": False, "domain": False, "labelPadding": 6}


def _keyed(at: int, name: str) -> str:
    return f"{at:04}" + "".join(letter if letter.isprintable() else " " for letter in name[:80])


def _chart(rows: list[dict[str, Any]], height: int, **parts: Any) -> Spec:
    size = {"width": WIDTH, "height": height, "autosize": {"type": "fit-x", "contains": "padding"}}
    return {"data": {"values": rows}, **size, **parts}


def _number(field: str, title: str | None, *, zero: bool = False, **axis: Any) -> dict[str, Any]:
    axis = {"tickCount": 6, "title": title} | axis
    return {"field": field, "type": "quantitative", "scale": {"zero": zero}, "axis": axis}


def _names(title: str | None, **axis: Any) -> dict[str, Any]:
    return {"field": "name", "type": "ordinal", "axis": _UNKEYED | {"title": title} | axis}


def _colour(field: str, title: str | None, colours: list[str] | None = None) -> dict[str, Any]:
    legend = _UNKEYED | {"title": title}
    colour = {"field": field, "type": "nominal", "legend": legend}
    return colour | {"scale": {"range": colours}} if colours else colour


def bars(
    names: Sequence[str],
    series: Mapping[str, Numbers],
    title: str,
    *,
    number_format: str = "~r",
    colours: list[str] | None = None,
    most: float | None = None,
) -> Spec:
    """A row per name, with a bar for each series. `colours` has one for each name."""
    rows = [
        {"name": _keyed(at, name), "series": _keyed(n, label), "value": values[at]}
        for n, (label, values) in enumerate(series.items())
        for at, name in enumerate(names)
    ]
    whole = {"tickMinStep": 1} if number_format == "d" else {}
    encoding = {
        "y": _names(None, **_NO_LINES) | {"scale": {"paddingInner": 0.3}},
        "x": _number("value", title, zero=True, format=number_format, **whole),
    }
    if most:
        encoding["x"]["scale"]["domainMax"] = most
    if len(series) > 1:
        encoding |= {"yOffset": {"field": "series"}, "color": _colour("series", None)}
    elif colours:
        encoding["color"] = _colour("name", None, colours) | {"legend": None}
    height = max(len(names) * max(ROW, 9 * len(series)), 150)
    return _chart(rows, height, mark="bar", encoding=encoding)


def curves(
    series: Mapping[str, Sequence[float]], steps: Sequence[int], x: str, y: str, *, log: bool
) -> Spec:
    rows = [
        {"step": step, "series": _keyed(n, label), "value": value}
        for n, (label, values) in enumerate(series.items())
        for step, value in zip(steps, values, strict=True)
    ]
    encoding = {"x": _number("step", x, tickMinStep=1, format="d"), "y": _number("value", y)}
    encoding["x"]["scale"]["nice"] = False
    if log:
        encoding["y"] |= {"scale": {"type": "log", "nice": False}}
        encoding["y"]["axis"] |= {"format": "~g", "tickCount": 4}
    if len(series) > 1:
        encoding["color"] = _colour("series", None)
    return _chart(rows, HEIGHT, mark={"type": "line", "point": len(steps) < 12}, encoding=encoding)


def against_diagonal(points: Sequence[tuple[float, float]], x: str, y: str) -> Spec:
    ends = [min(map(min, points)), max(map(max, points))]
    layers = [
        {
            "data": {"values": [{"x": end, "y": end} for end in ends]},
            "mark": {"type": "line", "color": MUTED, "strokeDash": [4, 3], "strokeWidth": 1},
        },
        {"mark": {"type": "circle", "size": 45, "opacity": 0.8}},
    ]
    encoding = {"x": _number("x", x), "y": _number("y", y)}
    return _chart([{"x": a, "y": b} for a, b in points], HEIGHT, layer=layers, encoding=encoding)


def histogram(bins: Sequence[tuple[float, float, int]], cuts: Numbers, x: str, y: str) -> Spec:
    """Bins are (from, to, count); dashed lines stand at the `cuts` within their range."""
    within = [{"from": cut} for cut in cuts if cut is not None and bins[0][0] <= cut <= bins[-1][1]]
    across = _number("from", x, grid=False)
    across["scale"]["nice"] = False
    columns = {
        "x": across,
        "x2": {"field": "to"},
        "y": _number("count", y, zero=True, tickMinStep=1, format="d"),
        "y2": {"datum": 0},
    }
    layers = [
        {"mark": {"type": "rect", "stroke": "white"}, "encoding": columns},
        {
            "data": {"values": within},
            "mark": {"type": "rule", "color": CONTRAST, "strokeDash": [4, 3], "strokeWidth": 1.5},
            "encoding": {"x": across},
        },
    ]
    rows = [{"from": start, "to": end, "count": count} for start, end, count in bins]
    return _chart(rows, 150, layer=layers)


def _estimates(estimates: Sequence[Estimated]) -> list[dict[str, Any]]:
    """Rounded, since a drawing's coordinates would give every digit of a score: see `shown`."""
    return [
        {"name": _keyed(at, name), "mean": shown(mean), "low": shown(low), "high": shown(high)}
        for at, (name, mean, low, high) in enumerate(estimates)
    ]


def intervals(estimates: Sequence[Estimated], title: str, reference: float | None = None) -> Spec:
    """A dot and a line for each name, and a dashed line at the reference."""
    y = _names(None, grid=True, **_NO_LINES)
    layers: list[Spec] = [
        {
            "mark": {"type": "rule", "color": "#7fb0d9", "strokeWidth": 4, "strokeCap": "round"},
            "encoding": {"y": y, "x": _number("low", title), "x2": {"field": "high"}},
        },
        {
            "mark": {"type": "circle", "size": 70, "opacity": 1},
            "encoding": {"y": y, "x": _number("mean", title)},
        },
    ]
    if reference is not None:
        mark = {"type": "rule", "color": CONTRAST, "strokeDash": [4, 3], "strokeWidth": 1.5}
        data = {"values": [{"mean": shown(reference)}]}
        layers.append({"data": data, "mark": mark, "encoding": {"x": _number("mean", title)}})
    return _chart(_estimates(estimates), max(len(estimates) * ROW, 150), layer=layers)


def trend(estimates: Sequence[Estimated], x: str, y: str) -> Spec:
    layers = [
        {
            "mark": {"type": "rule", "color": "#7fb0d9", "strokeWidth": 4, "strokeCap": "round"},
            "encoding": {"y": _number("low", y), "y2": {"field": "high"}},
        },
        {
            "mark": {"type": "line", "point": {"size": 70, "color": ACCENT}},
            "encoding": {"y": _number("mean", y)},
        },
    ]
    across = _names(x, labelAngle=0 if len(estimates) < 4 else -35, labelLimit=110)
    return _chart(_estimates(estimates), 150, layer=layers, encoding={"x": across})


def som_map(
    neurons: Sequence[Mapping[str, Any]], tiers: Sequence[str], column: str, row: str
) -> Spec:
    """The map's grid, coloured by tier, with the number of subjects in each cell."""
    colours = ramp(len(tiers))
    rows = [
        {
            "column": neuron["column"] + 1,
            "row": neuron["row"] + 1,
            "tier": _keyed(neuron["tier"], tiers[neuron["tier"] - 1]),
            "count": neuron["count"],
            "ink": _ink_on(colours[neuron["tier"] - 1]),
        }
        for neuron in neurons
    ]
    ink = {"field": "ink", "type": "nominal", "scale": None}
    layers = [
        {
            "mark": {"type": "rect", "stroke": "white", "strokeWidth": 2},
            "encoding": {"color": _colour("tier", None, colours)},
        },
        {
            "mark": {"type": "text", "fontSize": 12},
            "encoding": {"text": {"field": "count"}, "color": ink},
        },
    ]
    encoding = {
        channel: {"field": field, "type": "ordinal", "title": title}
        | {"axis": _NO_LINES | {"labelAngle": 0}}
        for channel, field, title in (("x", "column", column), ("y", "row", row))
    }
    height = max(HEIGHT, 18 * (neurons[-1]["row"] + 1))
    resolve = {"scale": {"color": "independent"}}
    return _chart(rows, height, layer=layers, encoding=encoding, resolve=resolve)


def _ink_on(colour: str) -> str:
    return "white" if bytes.fromhex(colour[1:])[1] < 125 else INK
