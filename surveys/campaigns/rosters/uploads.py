"""An upload's way from the browser: checked by one job, previewed, and imported by another.

The files and the preview are stored files, so an abandoned upload expires with all its columns.
"""

import json
import zlib
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from surveys.base.attempts import Attempt
from surveys.base.column_memory import remember_mapping
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job, StoredFile
from surveys.base.sheets import UPLOAD_LIMITS, Table
from surveys.campaigns.rosters.imports import import_roster
from surveys.roster.importing import (
    Mode,
    listings_of,
    plan_import,
    propose_mappings,
    read_roster,
    read_sheets,
)
from surveys.roster.importing.mapping import PURPOSE, Mapping
from surveys.roster.models import Person, Term

CHECK_ROSTER = "check-roster"
IMPORT_ROSTER = "import-roster"
PREVIEW = "roster-preview.json"
MOST_FILES = 40
MOST_SHEETS = 40  # the mapper posts 21 fields for each, and Django takes 1,000
GONE = gettext_lazy(
    "This upload is no longer waiting: it was imported, discarded or left for a day."
)

Preview = dict[str, Any]


@transaction.atomic
def upload_roster(files: Sequence[tuple[str, bytes]], term: str, by: Person) -> Job:
    return _start_check({"files": store_upload(files), "term": term}, by)


def store_upload(files: Sequence[tuple[str, bytes]]) -> list[str]:
    """Keep (name, content) files for a job, whose payload lists these ids under "files"."""
    if len(files) > MOST_FILES:
        raise Refused(_("Upload at most %(limit)s files at a time.") % {"limit": MOST_FILES})
    UPLOAD_LIMITS.check_bytes(sum(len(content) for _name, content in files))
    # A roster shrinks to a fifth, and the database driver needs many times a value's size.
    stored = [
        StoredFile.objects.create(name=name, content=zlib.compress(content, 1))
        for name, content in files
    ]
    return [str(one.pk) for one in stored]


@transaction.atomic
def check_again(preview: Preview, term: str, mappings: list[Mapping], by: Person) -> Job:
    StoredFile.objects.filter(pk=preview["id"]).delete()
    return _start_check({"files": preview["files"], "term": term, "mappings": mappings}, by)


def _start_check(payload: dict[str, Any], by: Person) -> Job:
    return start_job(CHECK_ROSTER, gettext_noop("Check a roster"), payload, by)


def preview_of(person: Person, preview_id: UUID) -> Preview | None:
    stored = StoredFile.objects.filter(pk=preview_id, owner=person, name=PREVIEW).first()
    return {**json.loads(bytes(stored.content)), "id": str(preview_id)} if stored else None


def discard_upload(upload: dict[str, Any]) -> None:
    ids = [*upload["files"], *([upload["id"]] if "id" in upload else [])]
    StoredFile.objects.filter(pk__in=ids).only("pk").delete()


def start_import(preview: Preview, mode: Mode, by: Person) -> Job:
    payload = {key: preview[key] for key in ("id", "files", "asked_term", "mappings")}
    dropping = {kind: actions["dropped"][0] for kind, actions in preview["changes"].items()}
    payload |= {"mode": mode, "dropping": dropping}
    title = gettext_noop("Import the roster of %(term)s")
    return start_job(IMPORT_ROSTER, title, payload, by, names={"term": preview["term"]})


def stored_files(payload: dict[str, Any]) -> list[tuple[str, bytes]]:
    """What `store_upload` was given."""
    stored = {str(one.pk): one for one in StoredFile.objects.filter(pk__in=payload["files"])}
    if len(stored) < len(payload["files"]):
        raise Refused(str(GONE))
    return [(stored[pk].name, zlib.decompress(stored[pk].content)) for pk in payload["files"]]


def read_upload(attempt: Attempt) -> list[Table]:
    attempt.progress(0.05, _("Reading the file"))
    tables = read_sheets(stored_files(attempt.job.payload))
    if len(tables) > MOST_SHEETS:
        raise Refused(_("Upload at most %(limit)s sheets at a time.") % {"limit": MOST_SHEETS})
    attempt.progress(0.35, _("Checking the rows"))
    return tables


def check_upload(attempt: Attempt) -> None:
    payload = attempt.job.payload
    try:
        preview = _preview(read_upload(attempt), payload)
    except Refused as refusal:
        preview = {"unreadable": str(refusal), "files": []}
    with attempt.finishing() as outcome:
        if "unreadable" in preview:
            discard_upload(payload)
        stored = StoredFile.objects.create(
            owner=attempt.job.owner, name=PREVIEW, content=json.dumps(preview).encode()
        )
        outcome["url"] = reverse("roster-preview", args=[stored.pk])


def _preview(tables: list[Table], payload: dict[str, Any]) -> Preview:
    mappings = payload.get("mappings") or propose_mappings(tables)
    roster = read_roster(listings_of(tables, mappings), payload["term"])
    # The widest mode, so that the page can show what each choice would drop.
    plan = plan_import(roster, Mode.DEPARTMENTS)
    return {
        "files": payload["files"],
        "asked_term": payload["term"],
        "term": plan.term,
        "is_new_term": plan.stored.term is None,
        "mappings": mappings,
        "sheets": [
            {
                "name": table.name,
                "rows": len(table),
                "headers": table.headers,
                "sample": [[cell[:60] for cell in row] for row in table.rows(3)],
            }
            for table in tables
        ],
        "counts": plan.counts,
        "changes": plan.described(),
        "problems": plan.problems.to_data(),
    }


def import_upload(attempt: Attempt) -> None:
    payload = attempt.job.payload
    tables = read_upload(attempt)
    roster = read_roster(listings_of(tables, payload["mappings"]), payload["asked_term"])
    attempt.progress(0.55, _("Storing the roster"))
    with attempt.finishing() as outcome:
        plan = import_roster(roster, Mode(payload["mode"]), attempt.job.owner)
        if any(plan.changes[kind]["dropped"] > n for kind, n in payload["dropping"].items()):
            raise Refused(
                _(
                    "The roster has changed since the preview, and more would be dropped than it "
                    "showed. Nothing was stored. Upload the file again."
                )
            )
        for table, mapping in zip(tables, payload["mappings"], strict=True):
            if mapping:
                remember_mapping(PURPOSE, table.headers, mapping)
        discard_upload(payload)
        outcome["url"] = reverse("term", args=[Term.objects.get(name=plan.term).pk])
        outcome["message"] = _(
            "The roster is imported. Sections: %(sections)s. Teachers: %(teachers)s. "
            "Students: %(students)s. Enrolments: %(enrolments)s."
        ) % {kind: f"{count:,}" for kind, count in plan.counts.items()}
