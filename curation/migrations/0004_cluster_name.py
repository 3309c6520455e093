from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("curation", "0003_trigram_indexes"),
    ]

    operations = [
        migrations.AddField(
            model_name="cluster",
            name="name",
            field=models.CharField(blank=True, max_length=200),
        ),
    ]
