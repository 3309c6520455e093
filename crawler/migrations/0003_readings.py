import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crawler", "0002_site_outcome_index"),
    ]

    operations = [
        migrations.CreateModel(
            name="Reading",
            fields=[
                (
                    "site",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="crawler.site",
                    ),
                ),
                ("frontier", models.BinaryField(default=b"")),
                ("started_at", models.DateTimeField(null=True)),
                ("needs_browser", models.BooleanField(db_index=True, default=False)),
                ("is_operator", models.BooleanField(null=True)),
                ("tour_pages", models.TextField(blank=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="page",
            name="page_position",
        ),
        migrations.RemoveIndex(
            model_name="crawl",
            name="crawl_order",
        ),
        migrations.AddField(
            model_name="crawl",
            name="stage",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="page",
            name="html_hash",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="page",
            name="missed_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="page",
            name="misses",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="page",
            name="problem",
            field=models.CharField(blank=True, max_length=300),
        ),
        migrations.AddField(
            model_name="page",
            name="rendered",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="page",
            name="seen_at",
            field=models.DateTimeField(default=django.utils.timezone.now, verbose_name="last read"),
        ),
        migrations.AddField(
            model_name="site",
            name="complete",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="site",
            name="failing_since",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="site",
            name="source_hash",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="site",
            name="rendered",
            field=models.BooleanField(default=False, verbose_name="read in a browser"),
        ),
        migrations.AddField(
            model_name="site",
            name="unread_pages",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name="crawl",
            index=models.Index(
                fields=["is_routine", "stage", "due_at", "site"], name="crawl_order"
            ),
        ),
        migrations.AddIndex(
            model_name="page",
            index=models.Index(fields=["site", "position"], name="page_order"),
        ),
    ]
