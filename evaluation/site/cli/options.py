"""The options and output that the commands for ratings files share."""

import io
import sys
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import click

from models_engine.scales import MISSING, Scale

_Command = TypeVar("_Command", bound=Callable[..., Any])


def print_result(text: str | bytes) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe may have no Chinese
    click.echo(text)


def _pairs(
    context: click.Context, parameter: click.Parameter, values: tuple[str, ...]
) -> list[tuple[str, str]]:
    pairs = [value.rpartition("=") for value in values]
    if not all(left.strip() and right.strip() for left, _sign, right in pairs):
        raise click.BadParameter(f"write it as {parameter.metavar}.")
    return [(left.strip(), right.strip()) for left, _sign, right in pairs]


def pair_option(*names: str, metavar: str, help: str) -> Callable[[_Command], _Command]:
    return click.option(*names, metavar=metavar, multiple=True, callback=_pairs, help=help)


def answer_option(command: _Command) -> _Command:
    return pair_option(
        "--answer",
        "answers",
        metavar="TEXT=POINTS",
        help="Read this answer as the option with these points, or as none with TEXT=na.",
    )(command)


def answer_codes(answers: Iterable[tuple[str, str]], scale: Scale | None) -> dict[str, int]:
    return {text: _code(points, scale) for text, points in answers}


def _code(points: str, scale: Scale | None) -> int:
    if scale is None or scale.is_measured:
        raise click.BadParameter(
            "it needs --scale, with a scale of options.", param_hint="--answer"
        )
    codes = {f"{value:g}": code for code, value in enumerate(scale.points)}
    if points.lower() == "na":
        return MISSING
    if points not in codes:
        raise click.BadParameter(
            f"{scale.name} has no option worth {points}.", param_hint="--answer"
        )
    return codes[points]
