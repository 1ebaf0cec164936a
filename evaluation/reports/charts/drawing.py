"""Vega-Lite specifications to SVG, the same for page and PDF."""

import hashlib
import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import orjson
from django.utils import timezone
from django.utils.safestring import SafeString

from evaluation.reports.charts.theme import LATIN_FONTS, THEME
from evaluation.reports.models import Chart

Spec = dict[str, Any]

KEEP = timedelta(days=180)


def draw(spec: Spec) -> str:
    """Draw one chart afresh, which takes tens of milliseconds."""
    # Loaded here: its threads do not survive a fork, and most processes never draw.
    import vl_convert

    config = spec.get("config", THEME)
    if orjson.dumps(spec).isascii():  # measuring text in a Chinese font takes three times as long
        config = config | {"font": LATIN_FONTS}
    svg = vl_convert.vegalite_to_svg(spec | {"config": config}, allowed_base_urls=[])
    # A chart's numbers are in a table beside it, so a screen reader can pass over its marks.
    svg = svg.replace("<svg ", '<svg aria-hidden="true" ', 1)
    # Several charts share a page, and each numbers its clips and gradients from the start.
    prefix = _digest(spec)[:8]
    return re.sub(r'( id="|="url\(#)(?=clip|gradient)', rf"\1c{prefix}-", svg)


def already_drawn(specs: Sequence[Spec]) -> list[SafeString]:
    """SVG for each specification, in one query; empty for those not drawn before."""
    digests = [_digest(spec) for spec in specs]
    known = dict(Chart.objects.filter(digest__in=digests).values_list("digest", "svg"))
    return [SafeString(known.get(digest, "")) for digest in digests]  # Vega escapes text


def drawn(specs: Sequence[Spec]) -> list[SafeString]:
    """SVG for each specification: one query if all have been drawn before."""
    charts = already_drawn(specs)
    new = []
    for at, spec in enumerate(specs):
        if not charts[at]:
            charts[at] = SafeString(draw(spec))
            new.append(Chart(_digest(spec), charts[at]))
    Chart.objects.bulk_create(new, ignore_conflicts=True)
    return charts


def _digest(spec: Spec) -> str:
    return hashlib.sha256(orjson.dumps([THEME, spec], option=orjson.OPT_SORT_KEYS)).hexdigest()


def delete_old_charts() -> None:
    Chart.objects.filter(drawn_at__lt=timezone.now() - KEEP).delete()
