from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0006_reindex")]
    operations = [
        migrations.AddField("extractedtour", "successor", models.BigIntegerField(null=True)),
    ]
