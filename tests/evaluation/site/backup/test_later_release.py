"""This release's backup, restored by a made-up later one whose tables have moved on."""

import gzip
import io
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader

import evaluation.site.migrations
from evaluation.site.api.tokens import make_token
from evaluation.site.backup.restoring import restore_backup
from evaluation.site.backup.writing import write_backup
from evaluation.site.cli.startup import check_tables
from evaluation.site.migrating import Migrations, applied_schema, our_apps
from surveys.base.errors import Refused
from surveys.roster.models import Person
from tests.cast import make_person

LATER = """
from django.db import migrations, models

class Migration(migrations.Migration):
    dependencies = [("site", "{latest}")]
    operations = [
        migrations.RenameField("apitoken", "name", "purpose"),
        migrations.AddField("apitoken", "scope", models.TextField(default="")),
        migrations.RunSQL("UPDATE site_apitoken SET scope = 'read' WHERE read_only", ""),
        migrations.RemoveField("apitoken", "read_only"),
        migrations.CreateModel("Webhook", [("id", models.AutoField(primary_key=True))]),
    ]
"""


@pytest.fixture
def older_backup(transactional_db, settings, tmp_path, monkeypatch):
    """Made before the upgrade. The site is then emptied and upgraded."""
    make_token(make_person("clerk", is_office=True), "Registrar")
    write_backup(file := io.BytesIO())
    call_command("flush", interactive=False, verbosity=0, inhibit_post_migrate=True)
    latest = applied_schema()[-1].removeprefix("site.")
    (package := tmp_path / "later_release").mkdir()
    for source in Path(evaluation.site.migrations.__file__).parent.glob("*.py"):
        (package / source.name).symlink_to(source)
    (package / "9999_later.py").write_text(LATER.format(latest=latest))
    monkeypatch.syspath_prepend(tmp_path)
    settings.MIGRATION_MODULES = {"site": package.name}
    Migrations().apply()
    yield file.getvalue()
    settings.MIGRATION_MODULES = {"site": package.name}
    call_command("migrate", "site", latest, verbosity=0, skip_checks=True)


def tokens():
    with connection.cursor() as cursor:
        cursor.execute("SELECT purpose, scope FROM site_apitoken")
        return cursor.fetchall()


def test_an_earlier_backup_is_migrated_as_it_is_restored(older_backup, settings):
    cut_short = gzip.compress(gzip.decompress(older_backup)[:-5])
    with pytest.raises(Refused, match="cut short"):
        restore_backup(io.BytesIO(cut_short))
    assert (tokens(), Person.objects.count()) == ([], 0)

    restore_backup(io.BytesIO(older_backup))
    assert (tokens(), Person.objects.get().number) == ([("Registrar", "read")], "clerk")
    with pytest.raises(Refused, match="already holds data"):
        restore_backup(io.BytesIO(older_backup))
    assert tokens() == [("Registrar", "read")]  # undoing the migration would have lost the scope

    settings.MIGRATION_MODULES = {}
    with pytest.raises(Refused, match="A later release has upgraded this database"):
        check_tables(migrate=True)


def test_every_migration_can_be_undone_as_restoring_an_earlier_backup_needs():
    ours = [m for m in MigrationLoader(None).graph.nodes.values() if m.app_label in our_apps()]
    assert len(ours) >= len(our_apps())
    assert [str(m) for m in ours if not all(step.reversible for step in m.operations)] == []
