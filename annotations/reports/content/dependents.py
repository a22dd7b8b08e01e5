"""What would lose its meaning if some sentences and pivots were removed."""

from typing import Any

from django.db import models
from django.db.models import Q, QuerySet

from annotations.models import Campaign, Control, Corpus, Cover, Item, Pair, Pivot, Sentence


def of(
    sentences: QuerySet[Sentence], pivots: QuerySet[Pivot], besides: Corpus | None = None
) -> str:
    """In words; "" if there is nothing."""
    shown = Q(first__in=sentences) | Q(second__in=sentences)
    campaigns = Campaign.objects.filter(
        Q(pk__in=Item.objects.filter(shown | Q(scene__in=pivots)).values("task__campaign"))
        | Q(pk__in=Cover.objects.filter(sentence__in=sentences).values("campaign"))
        | Q(pk__in=Control.objects.filter(caption__in=sentences).values("campaign"))
    )
    corpora = Corpus.objects.filter(pk__in=Pair.objects.filter(shown).values("corpus"))
    later = Sentence.objects.filter(Q(pivot__in=pivots) | Q(source__in=sentences))
    users = [f"the campaign {each}" for each in campaigns.order_by("pk")]
    users += [f"the corpus {each}" for each in corpora.order_by("pk") if each != besides]
    if count := later.exclude(pk__in=sentences).count():
        users.append(f"sentences that came later ({count:,})")
    return ", ".join(users)


def relations(model: type[models.Model]) -> list[Any]:
    """The foreign keys that point at it."""
    return [field for field in model._meta.get_fields(include_hidden=True) if field.one_to_many]
