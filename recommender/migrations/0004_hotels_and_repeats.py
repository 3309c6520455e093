from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_job_names"),
        ("recommender", "0003_refold_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="booking",
            name="booking_reference",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="currency",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="hotel",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="hotel_km_to_centre",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="hotel_latitude",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="hotel_location",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="hotel_longitude",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="hotel_stars",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="is_repeat",
            field=models.BooleanField(null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="price_per_night",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="booking",
            name="total_price",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="bookingimport",
            name="columns",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="bookingimport",
            name="is_compared",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="bookingimport",
            name="repeated",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="destination",
            name="feature_names",
            field=models.TextField(default="", editable=False),
        ),
        migrations.AddField(
            model_name="hotelcluster",
            name="local_hotels",
            field=models.JSONField(default=dict, editable=False),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="folded_name",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="latitude",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="longitude",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="destination",
            name="key",
            field=models.CharField(
                max_length=210, unique=True, verbose_name="name or id in the log"
            ),
        ),
        migrations.AlterField(
            model_name="hotelcluster",
            name="hotels",
            field=models.TextField(
                blank=True,
                help_text="One on each line. They are shown as examples, in any destination.",
            ),
        ),
        migrations.AddIndex(
            model_name="suggestion",
            index=models.Index(
                fields=["version", "latitude"], name="recommender_version_27c2b0_idx"
            ),
        ),
    ]
