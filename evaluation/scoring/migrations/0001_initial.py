import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("base", "0001_initial"),
        ("campaigns", "0001_initial"),
        ("indicators", "0001_initial"),
        ("roster", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Panel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=220)),
                ("family", models.UUIDField()),
                ("definition", models.JSONField()),
                ("nodes", models.JSONField()),
                ("closed", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Expert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("email", models.EmailField(blank=True, max_length=254)),
                ("link_hash", models.CharField(max_length=64, null=True, unique=True)),
                ("link_expires_at", models.DateTimeField(null=True)),
                (
                    "person",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="expertise",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "panel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="experts",
                        to="scoring.panel",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("family", models.UUIDField(default=uuid.uuid4)),
                ("version", models.PositiveIntegerField(default=1)),
                ("name", models.CharField(max_length=200, verbose_name="Name")),
                ("rules", models.JSONField(default=dict)),
                ("specifics", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["name", "-version"],
                "constraints": [
                    models.UniqueConstraint(fields=("family", "version"), name="one_policy_version")
                ],
            },
        ),
        migrations.CreateModel(
            name="CampaignPolicy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="policy_choices",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "policy",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.policy",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("policy_name", models.CharField(blank=True, max_length=220)),
                ("policy_change", models.TextField(blank=True)),
                ("trial", models.BooleanField(default=False)),
                ("trial_official", models.CharField(blank=True, max_length=20)),
                ("voided", models.JSONField(default=dict)),
                ("settings", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "baseline",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="trials",
                        to="scoring.run",
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="runs",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="run",
                        to="base.job",
                    ),
                ),
                (
                    "policy",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.policy",
                    ),
                ),
                (
                    "reuses",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="scoring.run",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Analysis",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("rules", models.JSONField()),
                ("official", models.CharField(max_length=20)),
                ("weights", models.JSONField()),
                ("groups", models.JSONField()),
                ("raters", models.JSONField()),
                ("cutoffs", models.JSONField()),
                ("grades", models.JSONField()),
                ("tiers", models.JSONField()),
                ("account", models.JSONField()),
                ("trained", models.JSONField(null=True)),
                (
                    "questionnaire",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="indicators.questionnaire",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="analyses",
                        to="scoring.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TableStudy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("size", models.PositiveIntegerField()),
                ("plan", models.JSONField()),
                ("rules", models.JSONField()),
                ("settings", models.JSONField()),
                ("source", models.BinaryField()),
                ("account", models.JSONField(null=True)),
                ("summary", models.JSONField(null=True)),
                ("workbook", models.BinaryField(default=b"")),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="base.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StudyRow",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("rank", models.PositiveIntegerField(null=True)),
                ("score", models.FloatField(null=True)),
                ("grade", models.PositiveSmallIntegerField(null=True)),
                ("tier", models.PositiveSmallIntegerField(null=True)),
                ("relative_bp", models.FloatField(null=True)),
                ("eda_bp", models.FloatField(null=True)),
                ("group_scores", models.JSONField()),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rows",
                        to="scoring.tablestudy",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TeachingResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("scored", "Scored"),
                            ("withheld", "Too few answers"),
                            ("voided", "Voided"),
                        ],
                        max_length=8,
                    ),
                ),
                ("n", models.PositiveIntegerField()),
                ("invited", models.PositiveIntegerField()),
                ("low_response", models.BooleanField(default=False)),
                ("score", models.FloatField(null=True)),
                ("exact", models.FloatField(null=True)),
                ("se", models.FloatField(null=True)),
                ("low", models.FloatField(null=True)),
                ("high", models.FloatField(null=True)),
                ("grade", models.PositiveSmallIntegerField(null=True)),
                ("borderline", models.BooleanField(default=False)),
                ("tier", models.PositiveSmallIntegerField(null=True)),
                ("rank", models.PositiveIntegerField(null=True)),
                ("rank_best", models.PositiveIntegerField(null=True)),
                ("rank_worst", models.PositiveIntegerField(null=True)),
                ("quota_luck", models.FloatField(null=True)),
                ("quota_tie", models.BooleanField(default=False)),
                ("weighted", models.FloatField(null=True)),
                ("relative_bp", models.FloatField(null=True)),
                ("eda_bp", models.FloatField(null=True)),
                ("shrunken", models.FloatField(null=True)),
                ("detail", models.JSONField(default=dict)),
                (
                    "analysis",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="scoring.analysis",
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="roster.department",
                    ),
                ),
                (
                    "teacher",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "teaching",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="results",
                        to="roster.teaching",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Voiding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="voidings",
                        to="campaigns.campaign",
                    ),
                ),
                (
                    "teaching",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="roster.teaching",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DepartmentResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("teachings", models.PositiveIntegerField()),
                ("teachers", models.PositiveIntegerField()),
                ("n", models.PositiveIntegerField()),
                ("invited", models.PositiveIntegerField()),
                ("score", models.FloatField()),
                ("low", models.FloatField(null=True)),
                ("high", models.FloatField(null=True)),
                ("item_means", models.JSONField()),
                ("group_scores", models.JSONField()),
                ("grade_counts", models.JSONField()),
                (
                    "analysis",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="departments",
                        to="scoring.analysis",
                    ),
                ),
                (
                    "department",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="roster.department",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="roster.department",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("analysis", "department"), name="one_department_result"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("department", None)),
                        fields=("analysis",),
                        name="one_university_result",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Comparison",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("node", models.TextField(blank=True)),
                ("ratios", models.JSONField()),
                (
                    "expert",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="comparisons",
                        to="scoring.expert",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("expert", "node"), name="one_comparison")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="expert",
            constraint=models.UniqueConstraint(fields=("panel", "person"), name="one_seat"),
        ),
        migrations.AddConstraint(
            model_name="expert",
            constraint=models.CheckConstraint(
                condition=models.Q(("person", None), ("link_hash", None), _connector="OR"),
                name="only_an_outsider_has_a_link",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("campaign", "number"), name="one_run"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("baseline__isnull", False), ("trial", True)),
                    models.Q(("baseline__isnull", True), ("trial", False), ("trial_official", "")),
                    _connector="OR",
                ),
                name="only_a_trial_has_a_baseline",
            ),
        ),
        migrations.AddConstraint(
            model_name="analysis",
            constraint=models.UniqueConstraint(
                fields=("run", "questionnaire"), name="one_analysis"
            ),
        ),
        migrations.AddConstraint(
            model_name="teachingresult",
            constraint=models.UniqueConstraint(fields=("analysis", "teaching"), name="one_result"),
        ),
        migrations.AddConstraint(
            model_name="teachingresult",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("score__isnull", False), ("status", "scored")),
                    models.Q(
                        models.Q(("status", "scored"), _negated=True), ("score__isnull", True)
                    ),
                    _connector="OR",
                ),
                name="only_scored_has_a_score",
            ),
        ),
        migrations.AddConstraint(
            model_name="voiding",
            constraint=models.UniqueConstraint(fields=("campaign", "teaching"), name="one_voiding"),
        ),
    ]
