from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0027_skips"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="assignment",
            name="pardons",
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("state", "counted"), models.Q(("flags", []), _negated=True)),
                fields=["worker", "state"],
                name="pardons",
            ),
        ),
    ]
