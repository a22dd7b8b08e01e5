"""Campaigns that are not live: a sandbox's, and drafts.

Their work counts, so that a whole study can be tried, until the same is published for real.
"""

from decimal import Decimal

from django.db import transaction
from django.db.models import QuerySet

from annotations.actions.money import ledger
from annotations.actions.work import review
from annotations.models import Campaign, Event
from annotations.models.fields import new_code
from annotations.models.postings import Posting
from annotations.reports.campaigns.market import replaced_by

REASON = "It was done in a sandbox, and this is now published for real."
UNPUBLISHED = (Posting.State.DRAFT, Posting.State.SCHEDULED)


def is_superseded(campaign: Campaign) -> bool:
    live = Campaign.objects.filter(
        collection=campaign.collection_id, kind=campaign.kind, language=campaign.language, live=True
    )
    return not campaign.live and live.exists()


def retire(campaign: Campaign, actor: str) -> QuerySet[Posting]:
    """Close what a live campaign replaces and set its work aside, before that one is saved.

    Return a draft that the campaign should publish as its own, if there is one.
    """
    drafts: list[int] = []
    for old in replaced_by(campaign):
        # Postings are locked before their campaign, as in sync.
        postings = list(old.postings.select_for_update(no_key=True).order_by("pk"))
        if old.state != Campaign.State.CLOSED:
            drafts += [p.pk for p in postings if p.state in UNPUBLISHED]
            Event.objects.create(actor=actor, action="campaign.closed", reason=REASON, campaign=old)
        if old.name == campaign.name:
            old.name = f"{old.name[:80]}-rehearsal-{new_code()[:4]}"
        old.state = Campaign.State.CLOSED
        old.save(update_fields=["name", "state"])
        abandon(old)
        for assignment in old.assignments.filter(state__in=review.REVIEWABLE):
            review.leave_out(assignment, actor=actor, reason=REASON)
    same_workers = {"campaign__options": campaign.options, "campaign__country": campaign.country}
    return Posting.objects.filter(pk__in=drafts, **same_workers)


def can_abandon(campaign: Campaign) -> bool:
    """Not while a draft is scheduled: it would go on to spend real money."""
    unsettled = campaign.postings.filter(state__in=Posting.UNSETTLED)
    return campaign.state == Campaign.State.CLOSED and not (campaign.live or unsettled.exists())


def abandon(campaign: Campaign) -> None:
    """Call its sandbox no more: no real money is there, and it may not be running."""
    postings = campaign.postings.exclude(state__in=[Posting.State.DRAFT, *Posting.UNSETTLED])
    with transaction.atomic():
        held = postings.select_for_update(no_key=True).values_list("reserved", flat=True)
        ledger.commit(campaign, -sum(held, Decimal(0)))
        postings.update(state=Posting.State.GONE, finished=True, reserved=0)


def adopt(campaign: Campaign, drafts: QuerySet[Posting]) -> None:
    """Keep the study that the researcher has looked over, and perhaps edited."""
    if draft := drafts.last():
        ledger.commit(draft.campaign, -draft.reserved)
        afresh = {"places": 0, "slots": 0, "screen_out_pay": 0, "reserved": 0, "may_publish": True}
        row = Posting.objects.filter(pk=draft.pk)
        row.update(campaign=campaign, read_at=None, most_places=None, **afresh)
