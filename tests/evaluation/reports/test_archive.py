import io
from zipfile import ZipFile

import pytest
from django.urls import reverse

from evaluation.reports import archive
from surveys.base.errors import Refused
from surveys.base.jobs import cancel_job
from surveys.base.models import AuditEvent, Job, StoredFile
from tests.cast import work_off
from tests.evaluation.reports.publishing_steps import page, publish, rate, run, words_in


def fetch(client, run_id, **form):
    client.post(reverse("report-archive", args=[run_id]), {"language": "en", **form})
    work_off()
    response = client.get(Job.objects.filter(kind=archive.ARCHIVE_REPORTS).last().outcome["url"])
    content = b"".join(response.streaming_content)
    assert len(content) == int(response["Content-Length"])
    return ZipFile(io.BytesIO(content))


def test_the_zip_has_every_report_however_it_is_cut_into_parts(cast, client_of, monkeypatch):
    monkeypatch.setattr(archive, "PART_BYTES", 20_000)
    monkeypatch.setattr(archive, "BATCH", 2)
    cast.arts.name = "../Arts/Design"
    cast.arts.save()
    rate(cast)
    files = fetch(client_of(cast.office), publish(cast).run_id)
    folders = [name.split("/")[:-1] for name in files.namelist()]
    assert sorted(folders) == [["Arts Design"], ["Mathematics"], ["Mathematics"]]
    [own] = [name for name in files.namelist() if "MA101-01" in name]
    assert "This teaching scored 4.17" in words_in(files.read(own))
    assert StoredFile.objects.count() > 1
    assert AuditEvent.objects.get(action="Exported all reports").actor == cast.office


def test_a_head_gets_only_their_departments_published_reports(cast, client_of):
    rate(cast)
    with pytest.raises(Refused, match="no reports"):
        archive.start_archive(run(cast), cast.other_head, None, "en")
    publication = publish(cast)
    with pytest.raises(Refused, match="no reports"):
        archive.start_archive(publication.run, cast.other_head, cast.maths, "en")
    head = client_of(cast.other_head)
    [name] = fetch(head, publication.run_id).namelist()
    assert name.startswith("Arts/Person outsider")
    job = Job.objects.get(kind=archive.ARCHIVE_REPORTS)
    assert reverse("job", args=[job.pk]) in page(head, "report-archive", publication.run_id)
    address = job.outcome["url"]
    assert client_of(cast.head).get(address).status_code == 404
    StoredFile.objects.all().delete()
    assert b"no longer kept" in head.get(address, follow=True).content


def test_a_cancelled_zip_leaves_nothing(cast, monkeypatch):
    rate(cast)
    job = archive.start_archive(publish(cast).run, cast.office, cast.arts, "en")
    monkeypatch.setattr(archive, "_path", lambda report: str(cancel_job(job)))
    work_off()
    assert not StoredFile.objects.exists()


def test_a_head_who_has_lost_the_department_gets_no_zip(cast):
    rate(cast)
    job = archive.start_archive(publish(cast).run, cast.head, None, "en")
    cast.head.heads.clear()
    work_off()
    job.refresh_from_db()
    assert (job.state, job.error) == ("failed", "These results are no longer open to you.")
