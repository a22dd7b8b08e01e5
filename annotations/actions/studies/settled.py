"""Remembering that a stage has nothing left to publish, where working that out takes long."""

from django.db.models import Count, Q, Sum

from annotations.actions.studies import stage_terms
from annotations.models import Answer, Campaign, DictionaryEntry, Item, Sentence, Stage, Task
from annotations.reports.studies import plans


def inputs(stage: Stage) -> str:
    """It changes whenever the stage may have more to ask. Empty if planning it is quick.

    Take it before planning. A stage's own answers are no part of it, unless they are dropped.
    """
    if not plans.step_of(stage).slow:
        return ""
    asked, collection = stage_terms.of(stage), stage.study.collection
    alike = collection.campaigns.filter(kind=asked["task"], language=asked["lang"])
    languages = (stage.language, collection.language)
    sentences = Sentence.objects.usable().filter(
        Q(source=None) | Q(language=stage.language) | Q(source__language=stage.language),
        pivot__collection=collection,
        language__in=languages,
    )
    own = list(stage.campaigns.values_list("pk", flat=True))
    others = Q(answer=None) | ~Q(answer__assignment__campaign__in=own)
    closed = Task.objects.filter(campaign__in=alike, campaign__state=Campaign.State.CLOSED)
    rows = [
        sentences.filter(others),
        collection.scenes(),
        collection.scenes("heldout"),
        collection.corpora.filter(recipe={}),
        DictionaryEntry.objects.filter(source_language__in=languages),
        Answer.objects.filter(assignment__campaign__in=alike, dropped=True),
        Item.objects.filter(task__campaign__in=alike, withdrawn=True),
    ]
    sums = [each.order_by().aggregate(n=Count("pk"), ids=Sum("pk")) for each in rows]
    return repr([sorted(asked.items()), sums, closed.aggregate(lost=Sum("open_places"))])


def remember(stage: Stage, found: str) -> None:
    if found != stage.settled:
        stage.settled = found
        Stage.objects.filter(pk=stage.pk).update(settled=found)


def holds(stage: Stage, found: str) -> bool:
    """Never beside other campaigns of its kind, whose work may be its cover."""
    asked, campaigns = stage_terms.of(stage), stage.study.collection.campaigns
    alike = campaigns.filter(kind=asked["task"], language=asked["lang"])
    sister = Q(stage__study=stage.study, stage__step=stage.step)
    return found == stage.settled and not alike.exclude(sister).exists()
