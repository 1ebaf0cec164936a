import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def tune_boxes(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    if schema_editor.connection.vendor == "postgresql":
        # Planner statistics would keep samples of old boxes, readable through pg_stats.
        # Compressing a box again at every ballot costs more than writing it.
        schema_editor.execute(
            "ALTER TABLE campaigns_ballotbox"
            " ALTER answers SET STATISTICS 0, ALTER comments SET STATISTICS 0,"
            " ALTER answers SET STORAGE EXTERNAL, ALTER comments SET STORAGE EXTERNAL"
        )


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("indicators", "0001_initial"),
        ("roster", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, verbose_name="Name")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("scheduled", "Scheduled"),
                            ("open", "In progress"),
                            ("closed", "Closed"),
                        ],
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("opens_at", models.DateTimeField(verbose_name="Opens")),
                ("closes_at", models.DateTimeField(verbose_name="Closes")),
                (
                    "threshold",
                    models.PositiveSmallIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(3),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="Fewest ballots for a result",
                    ),
                ),
                (
                    "sends_invitations",
                    models.BooleanField(default=True, verbose_name="Send invitations at opening"),
                ),
                (
                    "reminder_days",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(30)],
                        verbose_name="Send a reminder this many days before closing",
                    ),
                ),
                ("opened_at", models.DateTimeField(editable=False, null=True)),
                ("closed_at", models.DateTimeField(editable=False, null=True)),
                ("answers_seen", models.BooleanField(default=False, editable=False)),
                (
                    "fingerprint",
                    models.CharField(editable=False, max_length=64, null=True, unique=True),
                ),
                (
                    "term",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="campaigns",
                        to="roster.term",
                        verbose_name="Term",
                    ),
                ),
            ],
            options={
                "ordering": ["-closes_at", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="BallotBox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("opens_at", models.DateTimeField()),
                ("closes_at", models.DateTimeField()),
                ("sealed", models.BooleanField(default=False)),
                ("invited", models.PositiveIntegerField(default=0)),
                ("ballots", models.PositiveIntegerField(default=0)),
                ("imported", models.PositiveIntegerField(default=0)),
                ("answers", models.BinaryField(default=b"")),
                ("comments", models.TextField(default="")),
                (
                    "questionnaire",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="boxes",
                        to="indicators.questionnaire",
                    ),
                ),
                (
                    "teaching",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="boxes",
                        to="roster.teaching",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="boxes",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "group",
                    models.CharField(
                        choices=[
                            ("student", "Students"),
                            ("supervisor", "Supervisors"),
                            ("peer", "Peers"),
                            ("self", "Self-rating"),
                        ],
                        max_length=10,
                    ),
                ),
                ("answers", models.BinaryField(default=b"")),
                ("comments", models.JSONField(default=list)),
                ("submitted_at", models.DateTimeField(null=True)),
                (
                    "questionnaire",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to="indicators.questionnaire",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "teaching",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to="roster.teaching",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Comment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("prompt", models.PositiveSmallIntegerField()),
                ("text", models.TextField()),
                ("redacted", models.TextField(blank=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "Not yet screened"),
                            ("clear", "Nothing found"),
                            ("held", "Held for review"),
                            ("released", "Released"),
                            ("hidden", "Hidden"),
                        ],
                        default="new",
                        max_length=8,
                    ),
                ),
                ("held_for", models.CharField(blank=True, max_length=100)),
                (
                    "box",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="comment_rows",
                        to="campaigns.ballotbox",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "To do"),
                            ("used", "Done"),
                            ("declined", "Did not teach me"),
                        ],
                        default="open",
                        max_length=8,
                    ),
                ),
                (
                    "box",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="invitations",
                        to="campaigns.ballotbox",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="invitations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Mailing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("invitation", "Invitation"),
                            ("last-call", "Automatic reminder"),
                            ("reminder", "Reminder"),
                        ],
                        max_length=10,
                    ),
                ),
                ("occasion", models.DateTimeField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("messages", models.PositiveIntegerField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="mailings",
                        to="campaigns.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="QuestionnaireChoice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "group",
                    models.CharField(
                        choices=[
                            ("student", "Students"),
                            ("supervisor", "Supervisors"),
                            ("peer", "Peers"),
                            ("self", "Self-rating"),
                        ],
                        default="student",
                        max_length=10,
                    ),
                ),
                ("course_type", models.CharField(blank=True, max_length=100)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="choices",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "questionnaire",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="choices",
                        to="indicators.questionnaire",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SectionWindow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("opens_at", models.DateTimeField(verbose_name="Opens")),
                ("closes_at", models.DateTimeField(verbose_name="Closes")),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="windows",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "section",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="windows",
                        to="roster.section",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Withdrawal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("open", "To do"),
                            ("used", "Done"),
                            ("declined", "Did not teach me"),
                        ],
                        max_length=8,
                    ),
                ),
                (
                    "box",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="withdrawals",
                        to="campaigns.ballotbox",
                    ),
                ),
                (
                    "student",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="withdrawals",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(("threshold__gte", 3)), name="threshold_protects_students"
            ),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(("closes_at__gte", models.F("opens_at"))),
                name="campaign_closes_after_opening",
                violation_error_message="A campaign cannot close before it opens.",
            ),
        ),
        migrations.AddConstraint(
            model_name="ballotbox",
            constraint=models.UniqueConstraint(fields=("campaign", "teaching"), name="one_box"),
        ),
        migrations.AddConstraint(
            model_name="ballotbox",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "ballots__lte",
                        django.db.models.expressions.CombinedExpression(
                            models.F("invited"), "+", models.F("imported")
                        ),
                    )
                ),
                name="no_uninvited_ballot",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                fields=("campaign", "teaching", "rater"), name="one_assignment"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.CheckConstraint(
                condition=models.Q(("group", "student"), _negated=True),
                name="students_are_never_named",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("questionnaire", None), ("submitted_at", None)),
                    models.Q(("questionnaire__isnull", False), ("submitted_at__isnull", False)),
                    _connector="OR",
                ),
                name="named_rating_is_whole",
            ),
        ),
        migrations.AddIndex(
            model_name="comment",
            index=models.Index(
                condition=models.Q(("state", "new")), fields=["box"], name="unscreened"
            ),
        ),
        migrations.AddIndex(
            model_name="invitation",
            index=models.Index(fields=["student", "state", "box"], name="student_invitations"),
        ),
        migrations.AddIndex(
            model_name="invitation",
            index=models.Index(
                condition=models.Q(("state", "declined")), fields=["box"], name="declined"
            ),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.UniqueConstraint(fields=("box", "student"), name="one_invitation"),
        ),
        migrations.AddConstraint(
            model_name="mailing",
            constraint=models.UniqueConstraint(
                fields=("campaign", "kind", "occasion"), name="one_mailing"
            ),
        ),
        migrations.AddConstraint(
            model_name="questionnairechoice",
            constraint=models.UniqueConstraint(
                fields=("campaign", "group", "course_type"), name="one_questionnaire_choice"
            ),
        ),
        migrations.AddConstraint(
            model_name="sectionwindow",
            constraint=models.UniqueConstraint(fields=("campaign", "section"), name="one_window"),
        ),
        migrations.AddConstraint(
            model_name="sectionwindow",
            constraint=models.CheckConstraint(
                condition=models.Q(("closes_at__gte", models.F("opens_at"))),
                name="window_closes_after_opening",
                violation_error_message="A window cannot close before it opens.",
            ),
        ),
        migrations.AddConstraint(
            model_name="withdrawal",
            constraint=models.UniqueConstraint(fields=("box", "student"), name="one_withdrawal"),
        ),
        migrations.RunPython(tune_boxes, migrations.RunPython.noop),
    ]
