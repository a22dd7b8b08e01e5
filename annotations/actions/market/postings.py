"""Reading postings from the marketplace, and making them what `places` planned."""

from collections.abc import Callable, Iterable
from functools import partial

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotations.actions.market import charges, submissions
from annotations.actions.market.calls import Round
from annotations.actions.work.transitions import SYSTEM
from annotations.models import Assignment, Campaign, Event
from annotations.models.postings import Posting
from annotations.recruiters.marketplace import Listing
from annotations.reports.campaigns.market import offered

State = Posting.State


def poll(round_: Round) -> None:
    campaign = round_.campaign
    postings = campaign.postings.order_by("pk")
    # Answers can come after the marketplace has given up on them and the posting has ended.
    late = campaign.assignments.filter(state=Assignment.State.SUBMITTED)
    if round_.via.watched_days:
        postings = postings.exclude(state=State.GONE)
    elif not late.exists():
        postings = postings.filter(finished=False)
    if not postings:
        return
    began = timezone.now()
    for posting, listing, work in round_.via.poll(list(postings)):
        seen: dict[str, object] = {"working": listing.working, "version": listing.version}
        if listing.state in Posting.PUBLISHED:
            if not campaign.live and posting.state in (State.DRAFT, *Posting.UNSETTLED):
                _go_live(campaign)
            if listing.reward and listing.reward != campaign.reward:
                charges.change_reward(posting, listing.reward)
        if listing.out_of_slots and (posting.state, listing.state) == (State.OPEN, State.PAUSED):
            seen["withdrawn"] = True  # No person paused it, so it is ours to start again.
        if listing.bonuses is not None:
            submissions.book_repeats(posting)
            seen["other_bonuses"] = charges.other_bonuses(posting, listing.bonuses)
        if listing.rewards:
            charges.price_parts(posting, listing.rewards)
        round_.done["submissions confirmed"] += submissions.record(posting, work)
        _note(posting, listing, **seen)
    if round_.via.watched_days:
        postings.update(read_at=began)


def send(round_: Round) -> None:
    campaign, via = round_.campaign, round_.via
    postings = list(campaign.postings.filter(finished=False).order_by("pk"))
    free = offered(postings)
    step = partial(_step, round_)
    if campaign.state == Campaign.State.OPEN:
        new = [p for p in postings if not p.remote_id and p.places and not p.over_budget]
        step(via.create, new, "published")
        step(via.grow, [p for p in postings if _must_grow(p)], "grown")
    wanted = [p for p in _with_work(campaign, postings) if not p.over_budget]
    step(via.open, [p for p in wanted if free[p.pk] and _may_open(p, round_)], "opened")
    _close(round_, set(postings) - set(wanted))


def halt(round_: Round) -> None:
    """Take down a paused or closed campaign with no poll. Doing it twice can spend nothing."""
    postings = round_.campaign.postings.filter(finished=False)
    free = offered(list(postings))
    postings.filter(Q(task=None) | Q(pk__in=[pk for pk in free if free[pk]])).update(withdrawn=True)
    _close(round_, postings.all())


def _close(round_: Round, unwanted: Iterable[Posting]) -> None:
    shut = [State.OPEN, State.SCHEDULED, State.UNKNOWN]
    if round_.campaign.state == Campaign.State.CLOSED and not round_.via.postings_lapse:
        shut.append(State.PAUSED)
    due = [p for p in unwanted if p.withdrawn and p.state in shut]
    _step(round_, round_.via.close, due, "closed")


def _step(
    round_: Round, call: Callable[[Posting], Listing], due: list[Posting], label: str
) -> None:
    for posting, listing in round_.each(call, due, f"Postings {label}"):
        _note(posting, listing)
        round_.done[f"postings {label}"] += 1


def _must_grow(posting: Posting) -> bool:
    if not posting.remote_id or posting.state in Posting.UNSETTLED or posting.over_budget:
        return False
    return posting.remote_places < posting.places or 0 < posting.remote_slots < posting.slots


def _with_work(campaign: Campaign, postings: list[Posting]) -> list[Posting]:
    if campaign.state != Campaign.State.OPEN:
        return []
    tasks = set(campaign.tasks.filter(open_places__gt=0).values_list("pk", flat=True))
    return [p for p in postings if tasks and (not p.task_id or p.task_id in tasks)]


def _may_open(posting: Posting, round_: Round) -> bool:
    if posting.state in (State.DRAFT, State.SCHEDULED):
        return round_.campaign.live and posting.may_publish
    # A pause that a person made on the marketplace's own site is theirs to end.
    return posting.state == State.PAUSED and (posting.withdrawn or round_.via.postings_lapse)


def _note(posting: Posting, listing: Listing, **seen: object) -> None:
    seen |= {"remote_id": listing.remote_id, "state": listing.state, **listing.facts}
    seen["remote_places"] = listing.places
    if listing.state == State.GONE:
        seen["finished"] = True
    elif not posting.task_id and listing.places < _places_sent(posting):
        seen["places"] = seen["most_places"] = listing.places  # The owner has lowered them there.
    elif listing.state not in (State.DRAFT, State.SCHEDULED):
        seen["places"] = max(posting.places, listing.places)
        seen["slots"] = max(posting.slots, listing.facts.get("remote_slots", 0))
    if posting.most_places is not None and listing.places > posting.most_places:
        seen["most_places"] = listing.places
    if listing.state != posting.state and not posting.task_id:
        # Whoever schedules or publishes it has taken the matter over, even if they then cancel.
        if listing.state != State.DRAFT or posting.state not in (State.UNSENT, State.SCHEDULED):
            seen["may_publish"] = False
        if listing.state in (State.OPEN, *Posting.UNSETTLED):
            seen["finished"] = False  # It may have been opened there after we had done with it.
    if changed := {name: value for name, value in seen.items() if getattr(posting, name) != value}:
        Posting.objects.filter(pk=posting.pk).update(**changed)
        vars(posting).update(changed)


def _places_sent(posting: Posting) -> int:
    """With no id yet, it was created with all its places."""
    return min(posting.places, posting.remote_places) if posting.remote_id else posting.places


@transaction.atomic
def _go_live(campaign: Campaign) -> None:
    campaign.live = True
    campaign.save(update_fields=["live"])
    reason = "Its draft was published on the marketplace's site."
    Event.objects.create(actor=SYSTEM, action="campaign.live", reason=reason, campaign=campaign)
