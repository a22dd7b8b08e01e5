"""What sync checks in written work: the wrong scene, transcripts, and a paster's earlier tasks."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.db.models import Q, QuerySet
from django.db.models.functions import Coalesce

from annotations.actions.quality import screening, transcripts
from annotations.actions.work import review
from annotations.lib.pairing import Group
from annotations.lib.signals import Flag, scene
from annotations.lib.writing.rows import batches
from annotations.models import Assignment, Campaign, Collection, Event, Sentence
from annotations.models.screening import WritingCheck
from annotations.registry import KINDS
from annotations.reports.quality import worker_history

State = Assignment.State
OVERLAP = 100  # events that are read again, since an earlier one can commit after a later
GROWTH = 1.5  # all work is judged again once there is this much more to learn from
AT_A_TIME = 1000  # tasks
LEARNT_FROM = 3000  # of the latest sentences


def check() -> Counter[str]:
    """Each collection and language is looked at only when its campaigns have news."""
    done: Counter[str] = Counter()
    alike = defaultdict(list)
    for campaign in Campaign.objects.filter(kind__in=KINDS.where("writes")).order_by("pk"):
        alike[campaign.collection_id, campaign.language].append(campaign)
    checks = {(c.collection_id, c.language): c for c in WritingCheck.objects.all()}
    for (collection, language), campaigns in alike.items():
        last = checks.get((collection, language))
        last = last or WritingCheck(collection_id=collection, language=language)
        events = Event.objects.filter(campaign__in=campaigns, pk__gt=last.event - OVERLAP)
        ids = list(events.values_list("pk", flat=True))
        if len(ids) == last.events and max(ids, default=0) <= last.event:
            continue
        news = Assignment.objects.filter(pk__in=events.values("assignment"))
        done["earlier pasted tasks held"] += _hold(_pasted_before(news))
        done["tasks held after transcribing"] += _hold(transcripts.doubts(campaigns, news))
        described = [c for c in campaigns if _checks_scenes(c)]
        work = Assignment.objects.filter(campaign__in=described)
        if described:
            sentences = Sentence.objects.filter(pivot__collection=collection)
            if sentences[int(last.sentences * GROWTH) :].exists():
                last.sentences = sentences.count()
            else:
                work = work & news
            done["tasks about the wrong scene held"] += _hold(_off_scene(described[0], work))
        last.event = max([last.event, *ids])
        last.events = sum(pk > last.event - OVERLAP for pk in ids)
        WritingCheck.objects.update_or_create(
            collection_id=collection,
            language=language,
            defaults={"event": last.event, "events": last.events, "sentences": last.sentences},
        )
    return done


def _checks_scenes(campaign: Campaign) -> bool:
    return KINDS[campaign.kind].describes and "off_scene" in screening.applying(campaign)


def _unflagged(work: QuerySet[Assignment]) -> QuerySet[Assignment]:
    # Counted work that has flags was approved by a reviewer.
    return work.filter(state=State.COUNTED, flags=[])


def _hold(found: Iterator[tuple[int, Flag]]) -> int:
    flags, held = dict(found), 0
    for some in batches(flags):
        for assignment in _unflagged(Assignment.objects.filter(pk__in=some)):
            review.hold(assignment, [flags[assignment.pk]._asdict()])
            held += 1
    return held


def _pasted_before(news: QuerySet[Assignment]) -> Iterator[tuple[int, Flag]]:
    doubted = news.filter(state__in=[State.HELD, State.EXCLUDED]).values_list("worker", "flags")
    flag = Flag("pasted", "It has pasted text, and the worker was later held for pasting.")
    for worker in {w for w, flags in doubted if any(f["signal"] == "pasted" for f in flags)}:
        if "pasted" in worker_history.pardoned(worker):
            continue
        theirs = Assignment.objects.filter(worker=worker, answers__value__has_key="pasted")
        for assignment in _unflagged(theirs).select_related("campaign"):
            if "pasted" in screening.applying(assignment.campaign):
                yield assignment.pk, flag


def _off_scene(campaign: Campaign, work: QuerySet[Assignment]) -> Iterator[tuple[int, Flag]]:
    collection, language = campaign.collection, campaign.language
    described = Sentence.objects.usable().filter(source=None)
    about = Coalesce("pivot__parent", "pivot")
    if not (ids := list(_unflagged(work).order_by("pk").values_list("pk", flat=True))):
        return
    latest = described.filter(pivot__collection=collection, language=language).order_by("-pk")
    known = set(latest.values_list(about, flat=True)[:LEARNT_FROM])
    for some in batches(ids, AT_A_TIME):
        written = described.filter(answer__assignment__in=some).order_by("pk")
        rows = list(written.values_list("answer__assignment", about, "text"))
        places = {pk: n for n, pk in enumerate(sorted(known | {row[1] for row in rows}))}
        tasks = defaultdict(list)
        for assignment, pk, text in rows:
            tasks[assignment].append((places[pk], text))
        yield from scene.off_scene(_scenes(collection, language, places), tasks)


def _scenes(collection: Collection, language: str, places: dict[int, int]) -> list[Group]:
    """What was collected in the language, beside the fullest other set of descriptions."""
    texts: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for some in batches(places):
        found = Sentence.objects.usable().filter(
            Q(pivot__in=some) | Q(pivot__parent__in=some), source=None
        )
        for pk, tag, answer, text in found.order_by("pk").values_list(
            Coalesce("pivot__parent", "pivot"), "language", "answer", "text"
        ):
            catalogue = tag == collection.language and answer is None
            texts["" if tag == language and not catalogue else tag][pk].append(text)
    collected = texts.pop("", {})
    others = max(texts.values(), key=len, default={})
    return [(collected.get(pk, []), others.get(pk, [])) for pk in places]
