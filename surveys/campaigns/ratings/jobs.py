"""The import as a job. The worker gets the sorted ballots, never the upload."""

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from surveys.base.attempts import Attempt
from surveys.base.errors import Refused
from surveys.base.jobs import start_job
from surveys.base.models import Job, StoredFile
from surveys.campaigns.ratings.batch import Batch
from surveys.campaigns.ratings.importing import import_ratings
from surveys.roster.models import Person

KIND = "import-ratings"


@transaction.atomic
def start_import(batch: Batch, by: Person) -> Job:
    stored = StoredFile.objects.create(name=KIND, content=batch.to_bytes())
    title, names = gettext_noop("Import ratings for %(term)s"), {"term": batch.destination.term}
    return start_job(KIND, title, {"ballots": str(stored.pk)}, by, names=names)


def import_in_job(attempt: Attempt) -> None:
    stored = StoredFile.objects.filter(pk=attempt.job.payload["ballots"])
    content = stored.values_list("content", flat=True).first()
    if content is None:
        raise Refused(_("The file was not kept. Import it again."))
    batch = Batch.from_bytes(bytes(content))
    attempt.progress(0.3, _("Filling the ballot boxes"))
    with attempt.finishing() as outcome:
        campaign, plan = import_ratings(batch, attempt.job.owner)
        stored.delete()
        outcome["message"] = (
            _("Imported. Ballots: %(ballots)s. Teachings: %(teachings)s.") % plan.counts
        )
        outcome["url"] = reverse("campaign-runs", args=[campaign.pk])


def delete_abandoned_ballots() -> None:
    """For the sweep: what was waiting for a job that has failed or been cancelled."""
    if waiting := list(
        StoredFile.objects.filter(name=KIND, owner=None).values_list("pk", flat=True)
    ):
        jobs = Job.objects.filter(kind=KIND, state__in=Job.UNFINISHED)
        needed = [payload["ballots"] for payload in jobs.values_list("payload", flat=True)]
        StoredFile.objects.filter(pk__in=waiting).exclude(pk__in=needed).only("pk").delete()
