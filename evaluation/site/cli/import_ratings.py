"""`pingjiao import-ratings`: a file of existing ratings becomes a closed campaign."""

import json
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from evaluation.site.cli.options import answer_codes, answer_option, print_result
from evaluation.site.cli.startup import set_up_site
from models_engine.scales import SCALES
from surveys.base.errors import Refused

if TYPE_CHECKING:
    from surveys.base.sheets import Table
    from surveys.campaigns.ratings.batch import Batch
    from surveys.indicators.models import Questionnaire
    from surveys.indicators.ratings_file import Mapping

KEY_COLUMNS = ("teacher", "section", "teacher_name", "course", "department")
SUMMARY = """\
{ballots:,} ballots and {comments:,} comments about {teachings:,} teachings ({withheld:,} withheld)
{teachers:,} teachers ({new_teachers:,} new), {sections:,} sections ({new_sections:,} new)"""


@click.command("import-ratings")
@click.argument("file", type=click.File("rb"))
@click.option("--teacher", required=True, metavar="COL", help="Teachers' IDs or names.")
@click.option("--section", required=True, metavar="COL", help="Sections' codes or names.")
@click.option("--items", metavar="COLS", help="The rated columns. Guessed if omitted.")
@click.option("--overall", metavar="COL", help="The overall rating.")
@click.option(
    "--scale",
    type=click.Choice([name for name in SCALES if SCALES[name].options], case_sensitive=False),
    help="Guessed if omitted and the answers leave no doubt.",
)
@click.option("--comments", metavar="COLS", default="", help="Written comments to keep.")
@click.option("--teacher-name", metavar="COL", help="Teachers' names, beside a column of IDs.")
@click.option("--course", metavar="COL", help="Found by its header if omitted; '' for none.")
@click.option("--department", metavar="COL", help="The department of each new section.")
@click.option("--term", metavar="NAME", help="By default the file's name.")
@click.option("--name", metavar="NAME", default="", help="The campaign's; by default the term's.")
@click.option("--ended", type=click.DateTime(["%Y-%m-%d"]), help="When rating ended, for trends.")
@click.option(
    "--threshold", type=int, default=5, metavar="N", help="Fewest ballots for a result. Default 5."
)
@click.option("--questionnaire", metavar="NAME", help="Use this one instead of making one.")
@click.option("--teachers-are", type=click.Choice(["ids", "names"]), help="What --teacher holds.")
@click.option("--one-is", type=click.Choice(["best", "worst"]), help="How numbered answers run.")
@click.option("--corrects-direction", is_flag=True, help="An earlier import had --one-is wrong.")
@answer_option
@click.option("--sheet", metavar="NAME", help="The sheet to read, if the workbook has several.")
@click.option("--dry-run", is_flag=True, help="Check and count, but store nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print the counts as JSON.")
def import_ratings(file: IO[bytes], dry_run: bool, as_json: bool, **choices: Any) -> None:
    """Load the ratings in FILE, one ballot a row, as a closed campaign.

    The term, teachers, sections and questionnaire are created if they are missing. COLS is a
    comma-separated list of column names or globs, such as 'Q*'.
    """
    set_up_site()
    from surveys.base.sheets import SheetNeeded
    from surveys.campaigns.ratings import importing
    from surveys.indicators.ratings_file import DirectionNeeded

    try:
        batch = _read(file, choices)
    except SheetNeeded as refusal:
        raise Refused(f"{refusal} Name it with --sheet.") from None
    except DirectionNeeded as refusal:
        raise Refused(f"{refusal} Use --one-is best or --one-is worst.") from None
    campaign = None
    if dry_run:
        plan = importing.plan_ratings(batch)
    else:
        campaign, plan = importing.import_ratings(batch)
    for warning in plan.matches.warnings:
        click.echo(f"Warning: {warning}", err=True)
    if as_json:
        click.echo(json.dumps({"campaign": campaign and campaign.pk, **plan.counts}))
        return
    print_result(_columns_read(batch))
    click.echo(SUMMARY.format(**plan.counts))
    if campaign:
        print_result(f"Imported as the campaign “{campaign}”, in the term “{campaign.term}”.")
    else:
        click.echo("Dry run: nothing was stored.")


def _read(file: IO[bytes], choices: dict[str, Any]) -> "Batch":
    from surveys.base.sheets import COMMAND_LINE_LIMITS, read_table
    from surveys.campaigns.ratings.batch import Destination, read_batch
    from surveys.indicators.ratings_file import known_headers

    named = ",".join(choices[option] or "" for option in (*KEY_COLUMNS, "items", "overall"))
    table = read_table(
        file.read(COMMAND_LINE_LIMITS.file_bytes + 1),
        sheet=choices["sheet"],
        known_headers=[*known_headers(), *filter(None, named.split(","))],
        limits=COMMAND_LINE_LIMITS,
    )
    destination = Destination(
        term=choices["term"] or Path(getattr(file, "name", "")).stem[:100].removeprefix("<stdin>"),
        name=choices["name"],
        threshold=choices["threshold"],
        ended_on=choices["ended"].date().isoformat() if choices["ended"] else "",
        teachers_are=choices["teachers_are"] or "",
        corrects_direction=choices["corrects_direction"],
    )
    questionnaire = _questionnaire(choices["questionnaire"]) if choices["questionnaire"] else None
    return read_batch(table, _mapping(table, choices, questionnaire), destination, questionnaire)


def _questionnaire(name: str) -> "Questionnaire":
    from surveys.indicators.models import Questionnaire

    versions = list(Questionnaire.objects.all())  # the latest of each name comes first
    for version in versions:
        if name in (version.name, f"{version.name} (v{version.version})"):
            return version
    raise Refused(f"There is no questionnaire “{name}”. There are: {', '.join(map(str, versions))}")


def _mapping(
    table: "Table", choices: dict[str, Any], questionnaire: "Questionnaire | None"
) -> "Mapping":
    from surveys.indicators import ratings_file as file

    keys = {role: file.select_column(table, choices[role]) for role in KEY_COLUMNS if choices[role]}
    # Without the course, sections 01 of two courses would become one.
    course = file.find_role(table, "course") if choices["course"] is None else ""
    if course and course not in keys.values():
        keys["course"] = course
    comments = file.select_columns(table, choices["comments"])
    taken = {*keys.values(), *comments}
    overall = file.select_column(table, choices["overall"]) if choices["overall"] else ""
    if choices["items"]:
        items = [c for c in file.select_columns(table, choices["items"]) if c not in taken]
    else:
        overall = file.guess_overall(table, taken) if choices["overall"] is None else overall
        items = file.guess_items(table, {*taken, overall})
    scale = questionnaire.layout.scale if questionnaire else SCALES.get(choices["scale"])
    overrides = answer_codes(choices["answers"], scale)
    try:
        scale = scale or file.guess_scale(table, [*items, *filter(None, [overall])])
    except Refused as refusal:
        raise Refused(f"{refusal} Choose with --scale and --items.") from None
    return file.Mapping(
        tuple(items),
        overall,
        comments=tuple(comments),
        scale=scale.name,
        one_is_best=choices["one_is"] == "best" if choices["one_is"] else None,
        overrides=overrides,
        **keys,
    )


def _columns_read(batch: "Batch") -> str:
    mapping, layout = batch.mapping, batch.layout
    rated = [
        f"{column} → {question.code}" if batch.questionnaire_id else column
        for column, question in zip(mapping.rated, layout.questions, strict=True)
    ]
    read = {
        "Scale": layout.scale.name,
        "Items": ", ".join(rated[: len(layout.items)]),
        "Overall": mapping.overall,
        "Course": mapping.course,
    }
    return "\n".join(f"{title}: {value}" for title, value in read.items() if value)
