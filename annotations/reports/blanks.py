"""Published items that erasing a worker has left with nothing to judge or translate."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.fields.json import KeyTextTransform

from annotations.models import Item, Sentence, Task

ERASED = Q(first__text="") | Q(second__text="")


def among(tasks: QuerySet[Task]) -> QuerySet[Task]:
    """Those that would show a blank."""
    # To compare or grade translations, the page looks up a sentence about the item's pivot.
    sources = Sentence.objects.filter(pivot=OuterRef("pivot"), language=OuterRef("source"))
    sourceless = Exists(sources.filter(text="")) & ~Exists(sources.usable())
    items = Item.objects.annotate(source=KeyTextTransform("source", "task__campaign__options"))
    return tasks.filter(Exists(items.filter(ERASED | sourceless, task=OuterRef("pk"))))
