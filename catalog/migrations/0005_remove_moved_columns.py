from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0004_move_tours")]
    operations = [
        # A column that may be blank can be put back into a table that has rows.
        migrations.AlterField("tournumber", "name", models.CharField(max_length=200, blank=True)),
        migrations.AlterField("tournumber", "url", models.TextField(blank=True)),
        migrations.RemoveField("tournumber", "name"),
        migrations.RemoveField("tournumber", "url"),
        migrations.RemoveField("tourcorrection", "is_hidden"),
    ]
