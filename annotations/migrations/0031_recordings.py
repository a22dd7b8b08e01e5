import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0030_overspent"),
    ]

    operations = [
        migrations.AddField(
            model_name="campaign",
            name="read_aloud",
            field=models.JSONField(null=True),
        ),
        migrations.CreateModel(
            name="Recording",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.CharField(blank=True, max_length=200)),
                ("copy", models.CharField(blank=True, db_index=True, max_length=200)),
                ("sound", models.CharField(max_length=64, null=True, unique=True)),
                ("seconds", models.FloatField()),
                (
                    "answer",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="recording",
                        to="annotations.answer",
                    ),
                ),
                (
                    "assignment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="recordings",
                        to="annotations.assignment",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="recording",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="items",
                to="annotations.recording",
            ),
        ),
        migrations.AddField(
            model_name="sentence",
            name="recording",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="transcripts",
                to="annotations.recording",
            ),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("recording__isnull", False)),
                fields=["recording"],
                name="played",
            ),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                condition=models.Q(("recording__isnull", False)),
                fields=["recording"],
                name="transcripts",
            ),
        ),
    ]
