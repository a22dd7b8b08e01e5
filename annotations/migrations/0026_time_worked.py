from typing import Any

from django.db import migrations
from django.db.models import F


def fill(apps: Any, schema_editor: Any) -> None:
    submitted = apps.get_model("annotations", "Assignment").objects.exclude(submitted_at=None)
    submitted.update(time_worked=F("submitted_at") - F("started_at"))


class Migration(migrations.Migration):
    dependencies = [("annotations", "0025_tasks_on_phones")]

    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
