"""Published items that erasing a worker has left with nothing to judge or translate."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.models import Item, Task
from annotations.reports.content import sources

ERASED = Q(first__text="") | Q(second__text="")


def among(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """Those that would show a blank, or have only withdrawn items."""
    sourceless = sources.of_item(sources.erased()) & ~sources.of_item(sources.usable())
    shown = Item.objects.filter(task=OuterRef("pk"), withdrawn=False)
    return tasks.filter(Exists(shown.filter(ERASED | sourceless)) | ~Exists(shown))
