"""`pingjiao import-roster`: the office's import, from the command line."""

import json
from pathlib import Path
from typing import IO, TYPE_CHECKING

import click

from evaluation.site.cli.options import print_result
from evaluation.site.cli.startup import set_up_site
from surveys.base.errors import Refused

if TYPE_CHECKING:
    from surveys.base.sheets import Table
    from surveys.roster.importing import Plan


@click.command("import-roster")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.File("rb"))
@click.option("--term", default="", metavar="NAME", help="The term; by default the file's own.")
@click.option(
    "--mode",
    type=click.Choice(["add", "replace", "replace-departments"]),
    default="add",
    show_default=True,
    help="add drops nobody. replace drops teachers and students missing from the sections in the "
    "file. replace-departments also leaves out sections missing from its departments.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADER",
    help="Say which column holds a field, such as student_id=Matrikel. FIELD= ignores the field.",
)
@click.option("--sheet", "sheets", multiple=True, metavar="NAME", help="Read only these sheets.")
@click.option("--dry-run", is_flag=True, help="Check and show the changes, but store nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print the file's counts as JSON.")
def import_roster(
    files: tuple[IO[bytes], ...],
    term: str,
    mode: str,
    columns: tuple[str, ...],
    sheets: tuple[str, ...],
    dry_run: bool,
    as_json: bool,
) -> None:
    """Import a registrar's enrolment sheet, or a teaching list and an enrolment list."""
    set_up_site()
    from surveys.base.sheets import COMMAND_LINE_LIMITS as LIMITS
    from surveys.campaigns.rosters import imports
    from surveys.roster.importing import Mode, listings_of, plan_import, read_roster, read_sheets

    contents = [(Path(file.name).name, file.read(LIMITS.file_bytes + 1)) for file in files]
    tables = _chosen(read_sheets(contents, LIMITS), sheets)
    roster = read_roster(listings_of(tables, _mappings(tables, columns)), term)
    if dry_run:
        plan = plan_import(roster, Mode(mode))
        plan.problems.refuse_if_any()
    else:
        plan = imports.import_roster(roster, Mode(mode))
    for warning in plan.problems.warnings:
        click.echo(f"Warning: {warning}", err=True)
    if not plan.term:
        click.echo("Warning: The file names no term, so importing it needs --term.", err=True)
    print_result(json.dumps(plan.counts) if as_json else _summary(plan, dry_run))


def _chosen(tables: list["Table"], sheets: tuple[str, ...]) -> list["Table"]:
    if not sheets or len(tables) == 1:
        return tables
    names = {table.name.rpartition(" / ")[2] for table in tables}
    if unknown := [sheet for sheet in sheets if sheet not in names]:
        raise Refused(f"There is no sheet “{unknown[0]}”, only: {', '.join(sorted(names))}.")
    return [table for table in tables if table.name.rpartition(" / ")[2] in sheets]


def _mappings(tables: list["Table"], columns: tuple[str, ...]) -> list[dict[str, str]]:
    from surveys.base.sheets import fold
    from surveys.roster.importing import FIELDS, propose_mappings
    from surveys.roster.importing.mapping import what_is_missing

    mappings = propose_mappings(tables)
    for column in columns:
        field, _equals, header = column.partition("=")
        if field not in FIELDS:
            raise Refused(f"--column takes one of these fields: {', '.join(FIELDS)}.")
        found = [{fold(h): h for h in table.headers}.get(fold(header)) for table in tables]
        if header and not any(found):
            raise Refused(f"There is no column “{header}”.")
        for mapping, match in zip(mappings, found, strict=True):
            if match:
                mapping[field] = match
            elif not header:
                mapping.pop(field, None)
    for table, mapping in zip(tables, mappings, strict=True):
        if (mapping or not any(mappings)) and (missing := what_is_missing(mapping)):
            raise Refused(
                f"{f'{table.name}: ' if table.name else ''}{missing} The columns are: "
                f"{', '.join(table.headers)}. Choose with --column FIELD=HEADER or --sheet NAME."
            )
    return mappings


def _summary(plan: "Plan", dry_run: bool) -> str:
    held = ", ".join(f"{count:,} {kind}" for kind, count in plan.counts.items())
    lines = [f"{plan.term or 'The file'}: {held}", "", f"{'':12}    added  changed  dropped"]
    for kind, actions in plan.changes.items():
        lines.append(f"{kind:12}" + "".join(f"{count:9,}" for count in actions.values()))
    return "\n".join([*lines, "", "Dry run: nothing was stored." if dry_run else "Imported."])
