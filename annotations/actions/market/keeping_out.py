"""Keeping people from a marketplace's places when no task can be theirs.

A place that has been taken cannot be freed from here, so they go in a group that the posting bars.
"""

from hashlib import sha256

from django.db.models import Max

from annotations.actions.market import arrivals
from annotations.actions.market.calls import Round
from annotations.models import Assignment, Campaign, Event, Worker
from annotations.models.postings import Posting


def send(round_: Round) -> None:
    campaign, via = round_.campaign, round_.via
    if via.posts_each_task or campaign.state != Campaign.State.OPEN:
        return
    postings = list(campaign.postings.filter(finished=False))
    new = [p for p in postings if not (p.remote_id or p.group_id)]
    for posting, group_id in round_.each(via.make_group, new, "Groups"):
        posting.group_id = group_id
        posting.save(update_fields=["group_id"])

    signs = _signs(campaign)
    if not (due := [p for p in postings if p.group_id and p.kept_out.get("signs") != signs]):
        return
    ids = _without_work(campaign)
    members = sha256(" ".join(ids).encode()).hexdigest() if ids else ""

    def tell(posting: Posting) -> None:
        if posting.kept_out.get("members", "") != members:
            posting.kept_out = {"members": "unknown"}  # if the reply is lost
            via.set_group(posting, ids)
        posting.kept_out = {"signs": signs, "members": members}

    list(round_.each(tell, due, "Groups"))
    Posting.objects.bulk_update(due, ["kept_out"])


def _signs(campaign: Campaign) -> list[int | None]:
    """They change when a task is published, taken, given up or decided, or a worker is blocked."""
    rows = (campaign.assignments, campaign.events, Event.objects.filter(campaign=None))
    return [each.aggregate(last=Max("pk"))["last"] for each in rows]


def _without_work(campaign: Campaign) -> list[str]:
    """Work in the collection's other campaigns can rule a task out too."""
    work = Assignment.objects.filter(campaign__collection=campaign.collection_id)
    known = Worker.objects.filter(
        recruiter=campaign.recruiter, erased_at=None, pk__in=work.values("worker")
    )
    return sorted(each.remote_id for each in known if arrivals.no_more_work(campaign, each))
