from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0024_screen_outs"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="assignment",
            name="one_lease_a_worker",
        ),
        migrations.AddField(
            model_name="assignment",
            name="held_for",
            field=models.CharField(
                blank=True,
                choices=[("", "Now"), ("next", "Next"), ("offline", "Offline")],
                db_default="",
                default="",
                max_length=7,
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="time_worked",
            field=models.DurationField(null=True),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("held_for", ""), ("state", "started")),
                fields=("worker",),
                name="one_lease_a_worker",
            ),
        ),
    ]
