"""`pingjiao analyze`: the scoring pipeline on one file, with no database."""

import atexit
import gc
import math
from pathlib import Path
from typing import IO, Any

import click

from evaluation.site.cli.options import answer_codes, answer_option, pair_option, print_result
from models_engine.scales import SCALES


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--items", metavar="COLS", help="The rated columns. Guessed if omitted.")
@click.option("--overall", metavar="COL", help="The overall rating, which the networks learn.")
@click.option(
    "--group",
    metavar="COLS",
    default="",
    help="Read rows as ballots, grouped by these columns, the teacher's first. "
    "Without it, each row is a subject.",
)
@click.option(
    "--scale",
    type=click.Choice(list(SCALES), case_sensitive=False),
    help="Guessed if omitted and the answers leave no doubt.",
)
@click.option("--cost", metavar="COLS", default="", help="Items on which lower is better.")
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, metavar="N", help="Default 0."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of the summary.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE.xlsx",
    help="Also write an Excel workbook.",
)
@click.option("--sheet", metavar="NAME", help="The sheet to read, if the workbook has several.")
@click.option("--name", "names", metavar="COLS", help="Without --group: what names each row.")
@click.option("--one-is", type=click.Choice(["best", "worst"]), help="How numbered answers run.")
@answer_option
@click.option(
    "--threshold",
    type=click.IntRange(3, 1000),
    default=5,
    metavar="N",
    help="With --group: the fewest ballots for a score. Default 5.",
)
@pair_option("--indicator-group", "groups", metavar="NAME=COLS", help="Put items in a group.")
@click.option(
    "--ahp",
    "matrices",
    metavar="MATRIX",
    multiple=True,
    help="An expert's pairwise comparison of the groups, or of the items if there are none, "
    "as '1,3;1/3,1'.",
)
@pair_option(
    "--range", "ranges", metavar="COLS=LOW:HIGH", help="A fixed range for measured columns."
)
def analyze(file: IO[bytes], as_json: bool, out: Path | None, **choices: Any) -> None:
    """Score the ratings in FILE with all four models. Needs no database.

    FILE is CSV, xlsx, xls or ods, or - for standard input. COLS is a comma-separated list of
    column names or globs, such as 'Q*'.
    """
    if out:
        _check_output(out, file)
    _pause_garbage_collection()
    # Imported here so that --help and usage errors do not wait for NumPy.
    import orjson

    from evaluation.scoring import tables
    from surveys.base.sheets import SheetNeeded
    from surveys.indicators.ratings_file import DirectionNeeded

    try:
        data = _analyse(file, **choices)
        if out:
            out.write_bytes(tables.analysis_workbook(data))
    except tables.ScaleNeeded as refusal:
        advice = "" if choices["items"] else ", and name the rated columns with --items"
        raise click.ClickException(f"{refusal} Choose with --scale{advice}.") from None
    except SheetNeeded as refusal:
        raise click.ClickException(f"{refusal} Name it with --sheet.") from None
    except DirectionNeeded as refusal:
        raise click.ClickException(f"{refusal} Use --one-is best or --one-is worst.") from None
    except OSError as error:
        raise click.ClickException(f"{error.filename or file.name}: {error.strerror}.") from None
    print_result(orjson.dumps(data) if as_json else tables.summary_text(data))
    if out:
        click.echo(f"Wrote {out}.", err=True)


def _pause_garbage_collection() -> None:
    """It would walk SciPy's modules and the file's rows again and again, and find no cycles."""
    gc.disable()
    click.get_current_context().call_on_close(gc.enable)
    atexit.register(gc.freeze)


def _check_output(out: Path, file: IO[bytes]) -> None:
    if out.suffix.lower() != ".xlsx":
        raise click.BadParameter("the name must end in .xlsx.", param_hint="--out")
    if not out.parent.is_dir():
        raise click.BadParameter(f"there is no folder {out.parent}.", param_hint="--out")
    source = Path(str(getattr(file, "name", "")))
    if out.exists() and source.is_file() and out.samefile(source):
        raise click.BadParameter("this would overwrite the ratings.", param_hint="--out")


def _analyse(file: IO[bytes], **choices: Any) -> dict[str, Any]:
    from evaluation.scoring import tables
    from models_engine.rules import ModelSettings, Rules
    from models_engine.study import ROOT
    from surveys.base.sheets import COMMAND_LINE_LIMITS, read_table
    from surveys.indicators.ratings_file import known_headers

    named = ",".join(choices[option] or "" for option in ("items", "overall", "group", "cost"))
    table = read_table(
        file.read(COMMAND_LINE_LIMITS.file_bytes + 1),
        sheet=choices["sheet"],
        known_headers=[*known_headers(), *named.split(",")],
        limits=COMMAND_LINE_LIMITS,
    )
    plan = tables.plan_table(
        table,
        items=choices["items"],
        overall=choices["overall"],
        group=choices["group"],
        names=choices["names"],
        scale=choices["scale"],
        costs=choices["cost"],
        indicator_groups=choices["groups"],
        ranges=[(columns, _range(text)) for columns, text in choices["ranges"]],
        one_is_best=choices["one_is"] == "best" if choices["one_is"] else None,
        overrides=answer_codes(choices["answers"], SCALES.get(choices["scale"])),
    )
    matrices = choices["matrices"]
    rules = Rules(threshold=choices["threshold"], judgements={ROOT: matrices} if matrices else {})
    built, settings = tables.build_study(table, plan), ModelSettings(seed=choices["seed"])
    return tables.analysis_data(tables.analyze_study(*built, plan, rules, settings))


def _range(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(":"))
    except ValueError:
        low = high = math.nan
    if not -math.inf < low < high < math.inf:
        raise click.BadParameter(
            "write it as COLS=LOW:HIGH, such as X1=0:100.", param_hint="--range"
        )
    return low, high
