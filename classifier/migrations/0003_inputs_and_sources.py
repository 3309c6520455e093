import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0002_built_in_types"),
        ("crawler", "0004_describe_stored_sites"),
    ]

    operations = [
        migrations.CreateModel(
            name="FailedPrediction",
            fields=[
                (
                    "site",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="crawler.site",
                    ),
                ),
                ("code_hash", models.CharField(max_length=32)),
                ("model_hash", models.CharField(max_length=32)),
                ("failed_at", models.DateTimeField()),
                ("retry_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="label",
            name="sources",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="labelrevision",
            name="sources",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="prediction",
            name="code_hash",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="prediction",
            name="contacts",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="prediction",
            name="label_revision",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="prediction",
            name="looked_for_tours",
            field=models.BooleanField(default=True),
        ),
        migrations.AddField(
            model_name="prediction",
            name="model_hash",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="prediction",
            name="outlived_hash",
            field=models.CharField(db_index=True, max_length=32, null=True),
        ),
        migrations.AddField(
            model_name="prediction",
            name="portrait",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="prediction",
            name="source_hash",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.CreateModel(
            name="LabelledContent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("content_hash", models.CharField(blank=True, max_length=32)),
                ("portrait", models.JSONField()),
                (
                    "site",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawler.site",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("site", "content_hash"), name="one_labelled_content"
                    )
                ],
            },
        ),
    ]
