import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def heed_skips(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """A campaign that ignores some signals lists the others."""
    for campaign in apps.get_model("annotations", "Campaign").objects.all():
        if isinstance(heeded := campaign.options.get("signals"), list) and heeded:
            campaign.options["signals"] = list(dict.fromkeys([*heeded, "skips"]))
            campaign.save(update_fields=["options"])


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0026_time_worked"),
    ]

    operations = [
        migrations.RunPython(heed_skips, migrations.RunPython.noop),
        migrations.CreateModel(
            name="Skip",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("not_shown", "does not show"),
                            ("unclear", "is unclear"),
                            ("upsetting", "is upsetting"),
                        ],
                        max_length=9,
                    ),
                ),
                ("seen", models.BooleanField(default=False)),
                ("asked_again", models.BooleanField(default=False)),
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skip",
                        to="annotations.answer",
                    ),
                ),
                (
                    "scene",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="skips",
                        to="annotations.pivot",
                    ),
                ),
            ],
        ),
    ]
