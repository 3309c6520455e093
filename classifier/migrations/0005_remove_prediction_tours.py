from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("classifier", "0004_describe_predictions"),
        ("catalog", "0004_move_tours"),
    ]
    operations = [migrations.RemoveField("prediction", "tours")]
