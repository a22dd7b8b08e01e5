import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0019_caps_and_cover"),
    ]

    operations = [
        migrations.AddField(
            model_name="arrival",
            name="consent",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="arrival",
            name="profile",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="worker",
            name="answers_withdrawn",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="worker",
            name="withdrawn_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("agreed", "Agreed"),
                            ("withdrew", "Withdrew"),
                            ("withdrew with answers", "Withdrew Answers"),
                        ],
                        default="agreed",
                        max_length=21,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                ("actor", models.CharField(default="worker", max_length=150)),
                ("time", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="consents",
                        to="annotations.campaign",
                    ),
                ),
                (
                    "worker",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="consents",
                        to="annotations.worker",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ProfileAnswer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.CharField(max_length=200)),
                ("language", models.CharField(blank=True, max_length=35)),
                ("value", models.CharField(blank=True, max_length=100)),
                ("from_roster", models.BooleanField(default=False)),
                (
                    "worker",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="profile",
                        to="annotations.worker",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("worker", "question", "language"), name="one_reply_a_question"
                    )
                ],
            },
        ),
    ]
