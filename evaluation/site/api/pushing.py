"""A roster that a campus system pushes: checked or stored in one go, with no preview between."""

from collections.abc import Sequence
from typing import Any

import orjson
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.site.api.errors import MOST_DETAILS
from surveys.base.attempts import Attempt
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job
from surveys.base.sheets.problems import Problem, ProblemsFound
from surveys.campaigns.rosters.imports import import_roster, refuse_without_term
from surveys.campaigns.rosters.uploads import (
    discard_upload,
    read_upload,
    store_upload,
    stored_files,
)
from surveys.roster.importing import (
    Listing,
    Mode,
    Plan,
    Roster,
    listings_of,
    plan_import,
    propose_mappings,
    read_roster,
)
from surveys.roster.models import Person, Term

PUSH_ROSTER = "push-roster"

Rows = Sequence[dict[str, str]]
Options = dict[str, Any]  # term, mode and dry_run


@transaction.atomic
def start_push(
    files: Sequence[tuple[str, bytes]], rows: Rows | None, options: Options, by: Person
) -> Job:
    """Rows wait in a stored file, which expires, rather than in the job, which is kept."""
    ids = store_upload([("rows.json", orjson.dumps(rows))] if rows else files)
    title = gettext_noop("Import a roster")
    if options["dry_run"]:
        title = gettext_noop("Check a roster")
    return start_job(PUSH_ROSTER, title, {**options, "files": ids, "is_rows": bool(rows)}, by)


def push_in_job(attempt: Attempt) -> None:
    payload = attempt.job.payload
    try:
        roster, mode = _read(attempt), Mode(payload["mode"])
        attempt.progress(0.55, _("Checking the rows"))
        # A dry run is planned outside the transaction, which on SQLite would hold up ballots.
        planned = plan_import(roster, mode) if payload["dry_run"] else None
        with attempt.finishing() as outcome:
            plan = planned or import_roster(roster, mode, attempt.job.owner)
            plan.problems.refuse_if_any()
            refuse_without_term(roster)  # a dry run must fail where the import would
            outcome["roster"] = _summary(plan, stored=not planned)
            outcome["details"] = _details(plan.problems.warnings)
            discard_upload(payload)
    except Refused as refusal:
        discard_upload(payload)
        if isinstance(refusal, ProblemsFound):
            faults = {"details": _details(refusal.problems.errors)}
            Job.objects.filter(pk=attempt.job.pk).update(outcome=faults)
        raise


def _summary(plan: Plan, *, stored: bool) -> dict[str, Any]:
    term_id = Term.objects.filter(name=plan.term).values_list("pk", flat=True).first()
    term = {"id": term_id, "name": plan.term}
    return {"term": term, "stored": stored, "counts": plan.counts, "changes": plan.changes}


def _details(problems: Sequence[Problem]) -> list[dict[str, Any]]:
    return [
        {"field": problem.column, "message": str(problem), "rows": sorted(problem.rows)}
        for problem in problems[:MOST_DETAILS]
    ]


def _read(attempt: Attempt) -> Roster:
    payload = attempt.job.payload
    if payload["is_rows"]:
        [(_name, rows)] = stored_files(payload)
        return read_roster([Listing.from_rows(orjson.loads(rows))], payload["term"])
    tables = read_upload(attempt)
    return read_roster(listings_of(tables, propose_mappings(tables)), payload["term"])
