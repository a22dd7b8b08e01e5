"""Taking a person's sentences and voice out of every corpus, and off other workers' pages."""

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from annotations.actions.work.transitions import withdraw
from annotations.models import Campaign, Corpus, Event, Item, Pair, Sentence, Task, Worker
from annotations.registry import KINDS
from annotations.reports.campaigns import erased_items


def blank(workers: QuerySet[Worker], actor: str) -> list[str]:
    """Inside a transaction. Return what to tell the owner about the tasks that showed them."""
    written = Sentence.objects.filter(answer__assignment__worker__in=workers)
    said = Sentence.objects.filter(recording__assignment__worker__in=workers)  # transcripts
    sentences = Sentence.objects.filter(pk__in=written.values("pk").union(said.values("pk")))
    Item.objects.filter(recording__assignment__worker__in=workers).update(withdrawn=True)
    pairs = Pair.objects.filter(Q(first__in=sentences) | Q(second__in=sentences))
    Corpus.objects.filter(pairs__in=pairs).update(changed_at=timezone.now())
    pairs.delete()
    Item.objects.filter(first__in=sentences, gloss__isnull=False).update(gloss=None)
    sentences.update(text="", current=False)
    return _withdraw_tasks(actor)


def _withdraw_tasks(actor: str) -> list[str]:
    tasks = erased_items.among(Task.objects.exclude(campaign__kind__in=KINDS.where("describes")))
    offered = tasks.filter(open_places__gt=0).exclude(campaign__state=Campaign.State.CLOSED)
    lost = dict(offered.values_list("campaign").annotate(Sum("open_places")))
    withdraw(tasks)
    notes = []
    for campaign in Campaign.objects.filter(pk__in=lost).order_by("pk"):
        notes.append(
            f"Places withdrawn from {campaign}, since their tasks showed an erased sentence: "
            f"{lost[campaign.pk]:,}. Publish it again to collect those tasks' other items."
        )
        Event.objects.create(
            actor=actor, action="campaign.withdrawn", reason=notes[-1], campaign=campaign
        )
    return notes
