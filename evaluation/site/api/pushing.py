"""A roster that a campus system pushes: checked or stored in one go, with no preview between."""

from collections.abc import Sequence
from typing import Any

import orjson
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from evaluation.site.api.errors import MOST_DETAILS, detail_of
from surveys.base.attempts import Attempt
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job
from surveys.campaigns.rosters.imports import import_roster
from surveys.campaigns.rosters.uploads import (
    discard_upload,
    read_upload,
    store_upload,
    stored_files,
)
from surveys.roster.importing import (
    Listing,
    Mode,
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


def roster_of(rows: Rows, term: str) -> Roster:
    return read_roster([Listing.from_rows(rows)], term)


def push_roster(roster: Roster, options: Options, by: Person | None) -> dict[str, Any]:
    mode = Mode(options["mode"])
    plan = plan_import(roster, mode) if options["dry_run"] else import_roster(roster, mode, by)
    plan.problems.refuse_if_any()
    term_id = Term.objects.filter(name=plan.term).values_list("pk", flat=True).first()
    return {
        "term": {"id": term_id, "name": plan.term},
        "stored": not options["dry_run"],
        "counts": plan.counts,
        "changes": plan.changes,
        "warnings": list(map(detail_of, plan.problems.warnings[:MOST_DETAILS])),
    }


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
        roster = _read(attempt)
        attempt.progress(0.55, _("Checking the rows"))
        # A dry run is planned outside the transaction, which on SQLite would hold up ballots.
        checked = push_roster(roster, payload, None) if payload["dry_run"] else None
        with attempt.finishing() as outcome:
            outcome["result"] = checked or push_roster(roster, payload, attempt.job.owner)
            discard_upload(payload)
    except Refused:
        discard_upload(payload)
        raise


def _read(attempt: Attempt) -> Roster:
    payload = attempt.job.payload
    if payload["is_rows"]:
        [(_name, rows)] = stored_files(payload)
        return roster_of(orjson.loads(rows), payload["term"])
    tables = read_upload(attempt)
    return read_roster(listings_of(tables, propose_mappings(tables)), payload["term"])
