import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0002_search_index"),
        ("crawler", "0004_describe_stored_sites"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Change",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("operator", models.BigIntegerField(db_index=True)),
                ("tour", models.BigIntegerField(null=True)),
                ("name", models.CharField(max_length=200)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("new", "New"),
                            ("repriced", "Repriced"),
                            ("changed", "Changed"),
                            ("withdrawn", "Withdrawn"),
                        ],
                        max_length=10,
                    ),
                ),
                ("differences", models.JSONField(default=dict)),
                (
                    "reason",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("gone", "No longer found on the website"),
                            ("doubtful", "Held back for a curator"),
                            ("hidden", "Hidden by a curator"),
                            ("merged", "Merged into another tour"),
                            ("no_operator", "The site is not a tour operator"),
                            ("changed_hands", "The site has become another"),
                            ("copy", "The site is a copy or a part of another"),
                            ("unreadable", "The site can no longer be read"),
                            ("blocked", "The site is on the blocklist"),
                            ("deleted", "The site was deleted"),
                        ],
                        max_length=15,
                    ),
                ),
                ("changed_at", models.DateTimeField(db_index=True, verbose_name="when")),
            ],
        ),
        migrations.AddField(
            model_name="apitoken",
            name="form_key",
            field=models.UUIDField(editable=False, null=True, unique=True),
        ),
        migrations.AddField(
            model_name="apitoken",
            name="scopes",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="listing",
            name="contacts",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="listing",
            name="price_per",
            field=models.CharField(blank=True, max_length=6),
        ),
        migrations.AddField(
            model_name="tour",
            name="booking_provider",
            field=models.CharField(blank=True, max_length=60),
        ),
        migrations.AddField(
            model_name="tour",
            name="booking_url",
            field=models.TextField(blank=True, verbose_name="booking link"),
        ),
        migrations.AddField(
            model_name="tour",
            name="excerpt",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="tour",
            name="group_size",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="tour",
            name="meeting_point",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="tour",
            name="price_per",
            field=models.CharField(blank=True, max_length=6),
        ),
        migrations.AddField(
            model_name="tour",
            name="score",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="tour",
            name="texts",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="tourcorrection",
            name="imported",
            field=models.JSONField(blank=True, default=list),
        ),
        migrations.AddField(
            model_name="tourcorrection",
            name="merged_into",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="catalog.tournumber",
            ),
        ),
        migrations.AddField(
            model_name="tourcorrection",
            name="page",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="tourcorrection",
            name="portrait",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="tourcorrection",
            name="revision",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="tourcorrection",
            name="verdict",
            field=models.CharField(
                blank=True,
                choices=[
                    ("", "No verdict"),
                    ("accepted", "Accepted"),
                    ("hidden", "Hidden"),
                    ("merged", "Merged"),
                    ("added", "Added"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="withdrawal",
            name="operator",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="withdrawal",
            name="reason",
            field=models.CharField(
                blank=True,
                choices=[
                    ("gone", "No longer found on the website"),
                    ("doubtful", "Held back for a curator"),
                    ("hidden", "Hidden by a curator"),
                    ("merged", "Merged into another tour"),
                    ("no_operator", "The site is not a tour operator"),
                    ("changed_hands", "The site has become another"),
                    ("copy", "The site is a copy or a part of another"),
                    ("unreadable", "The site can no longer be read"),
                    ("blocked", "The site is on the blocklist"),
                    ("deleted", "The site was deleted"),
                ],
                max_length=15,
            ),
        ),
        migrations.AddField(
            model_name="withdrawal",
            name="successor",
            field=models.BigIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="tourcorrection",
            name="made_at",
            field=models.DateTimeField(default=django.utils.timezone.now, verbose_name="when"),
        ),
        migrations.CreateModel(
            name="Act",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "made_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="when"),
                ),
                ("title", models.CharField(max_length=300, verbose_name="what")),
                ("origin", models.CharField(blank=True, max_length=200, verbose_name="file")),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "undone_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.act",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ExtractedTour",
            fields=[
                (
                    "number",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="extracted",
                        serialize=False,
                        to="catalog.tournumber",
                    ),
                ),
                ("found_at", models.DateTimeField()),
                ("lost_at", models.DateTimeField(null=True)),
                ("score", models.FloatField(db_index=True, null=True)),
                ("is_doubtful", models.BooleanField(default=False)),
                ("page", models.TextField(blank=True)),
                ("position", models.PositiveIntegerField(default=0)),
                ("design", models.TextField(blank=True)),
                ("facts", models.JSONField()),
                ("clues", models.JSONField(default=dict)),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawler.site",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OperatorCorrection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "made_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="when"),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("summary", models.TextField(blank=True)),
                ("portrait", models.JSONField(default=dict)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "site",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawler.site",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TourAudit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "made_at",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="when"),
                ),
                ("population", models.PositiveIntegerField()),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TourAuditItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("shown", models.JSONField()),
                ("is_real", models.BooleanField(null=True)),
                ("wrong", models.JSONField(default=list)),
                (
                    "audit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="catalog.touraudit",
                    ),
                ),
                (
                    "number",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.tournumber",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TourRevision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "No verdict"),
                            ("accepted", "Accepted"),
                            ("hidden", "Hidden"),
                            ("merged", "Merged"),
                            ("added", "Added"),
                        ],
                        max_length=10,
                    ),
                ),
                ("changes", models.JSONField(blank=True, default=dict)),
                ("imported", models.JSONField(blank=True, default=list)),
                ("portrait", models.JSONField(blank=True, default=dict)),
                ("page", models.TextField(blank=True)),
                ("revision", models.PositiveIntegerField(default=0)),
                (
                    "act",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="catalog.act",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="catalog.tournumber",
                    ),
                ),
                (
                    "number",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="history",
                        to="catalog.tournumber",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("number", "revision"), name="tour_revision")
                ],
            },
        ),
    ]
