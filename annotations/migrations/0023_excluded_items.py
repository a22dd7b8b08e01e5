from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import F


def withdraw_excluded(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """Published tasks went on showing a pivot after it was excluded."""
    Pivot, Item, Task = (apps.get_model("annotations", name) for name in ("Pivot", "Item", "Task"))
    Pivot.objects.filter(parent__excluded=True).update(excluded=True)
    items = Item.objects.filter(scene__excluded=True)
    items.update(withdrawn=True)
    empty = Task.objects.filter(pk__in=items.values("task")).exclude(items__withdrawn=False)
    empty.update(places=F("places") - F("open_places"), open_places=0)


def unmark_frames(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    apps.get_model("annotations", "Pivot").objects.exclude(frame="").update(excluded=False)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0022_imports_and_looks")]

    operations = [migrations.RunPython(withdraw_excluded, unmark_frames)]
