"""How many places to offer, and the money behind them. Nothing here calls a marketplace.

A place can be taken from the moment it is posted, so its cost is committed before that. The
posting holds the money until confirmed work takes it over.
"""

from collections import Counter, defaultdict
from decimal import Decimal

from django.db import transaction
from django.db.models import Count, Max

from annotations.actions.money import ledger
from annotations.models import Assignment, Campaign
from annotations.models.postings import Posting, Submission
from annotations.recruiters.marketplace import Marketplace
from annotations.reports.campaigns import market_money
from annotations.reports.campaigns.market import offered

State, Status = Posting.State, Submission.Status
PLANNED = [
    "places", "reserved", "withdrawn", "finished", "over_budget", "turns", "slots",
    "screen_out_pay",
]  # fmt: skip


@transaction.atomic
def plan(campaign: Campaign, via: Marketplace) -> int:
    """Just after a poll: store what each posting should be. Return the places added."""
    postings = list(campaign.postings.select_for_update(no_key=True).order_by("pk"))
    before = [dict(vars(posting)) for posting in postings]
    campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
    if campaign.state == Campaign.State.CLOSED:
        _wind_down(campaign, postings)
    free = offered(postings)
    _rebalance(campaign, postings, free)
    added = 0
    if campaign.state == Campaign.State.OPEN:
        wanted = _wanted(campaign, via)
        if wanted.get(None, 0) > 0:
            if not (whole := next((p for p in postings if not p.finished), None)):
                # Deleting a draft that was waiting to be published takes that order back.
                deleted = any(p.state == State.GONE and p.read_at for p in postings)
                postings.append(whole := campaign.postings.create(may_publish=not deleted))
                before.append({})
                free[whole.pk] = 0
            if whole.most_places is not None:
                room = max(whole.most_places - whole.places, 0)
                wanted[None] = min(wanted[None], free[whole.pk] + room)
            whole.turns = _turns(campaign)
            _add_slots(campaign, whole, wanted[None], on_offer=free[whole.pk] > 0)
        added = _top_up(campaign, via, postings, free, wanted)
    _withdraw_spare(campaign, postings)
    changed = [
        posting for posting, was in zip(postings, before, strict=True) if vars(posting) != was
    ]
    Posting.objects.bulk_update(changed, PLANNED, 500)
    return added


def _wind_down(campaign: Campaign, postings: list[Posting]) -> None:
    undecided = set(
        Submission.objects.filter(
            posting__campaign=campaign, status__in=[Status.WORKING, Status.SUBMITTED]
        ).values_list("posting", flat=True)
    )
    turns = dict(campaign.postings.values_list("pk").annotate(Count("submissions")))
    for posting in postings:
        posting.places = posting.remote_places  # Places that were never sent are not sent now.
        full = posting.task_id and turns[posting.pk] >= posting.places
        shut = full or posting.state not in (State.OPEN, *Posting.UNSETTLED)
        if shut and not posting.working and posting.pk not in undecided:
            posting.finished = posting.state != State.PAUSED or bool(posting.task_id)


def _rebalance(campaign: Campaign, postings: list[Posting], free: dict[int, int]) -> None:
    """Hold money for what is on offer, and for whatever else the marketplace may still pay."""
    unbacked = Counter(market_money.unbacked(campaign).values_list("posting", flat=True))
    needs = {
        posting: (free[posting.pk] + unbacked[posting.pk]) * campaign.place_cost
        + market_money.beside_rewards(posting, on_offer=free[posting.pk] > 0)
        for posting in postings
    }
    changes = {posting: need - posting.reserved for posting, need in needs.items()}
    total = Decimal(0)
    for posting, change in sorted(changes.items(), key=lambda pair: pair[1]):
        # Places or pay that were added on the marketplace's own site can pass the budget.
        if needs[posting] and change > (room := campaign.budget - campaign.committed - total):
            change = max(room, market_money.spent(posting) - posting.reserved)
        posting.reserved += change
        posting.over_budget = posting.reserved < needs[posting] and not posting.task_id
        total += change
    _commit(campaign, total)


def _turns(campaign: Campaign) -> int:
    """Someone who has done all that they may would hold a place that they cannot use."""
    tasks = campaign.tasks.aggregate(last=Max("number"))["last"]
    return min(tasks, campaign.options.get("max_per_worker") or tasks)


def _add_slots(campaign: Campaign, posting: Posting, places: int, *, on_offer: bool) -> None:
    """Keep money ready for those who will fail the language test. With none, nobody may start."""
    posting.screen_out_pay = posting.screen_out_pay or campaign.via.screen_out_pay(campaign)
    if not posting.screen_out_pay or posting.over_budget:
        return
    cost, used = market_money.screen_out_cost(posting), market_money.screened(posting).count()
    spare, enough = max(posting.slots - used, 0), market_money.slots_for(places)
    held = spare if on_offer else 0  # Otherwise their money has gone back to the budget.
    affordable = held + int(campaign.uncommitted // cost)
    if affordable < max(spare, 1):
        posting.over_budget = True
        return
    if 2 * spare <= enough:  # No sooner, since each time is a call.
        spare = min(enough, affordable)
    posting.slots = used + spare
    posting.reserved += (spare - held) * cost
    _commit(campaign, (spare - held) * cost)


def _top_up(
    campaign: Campaign,
    via: Marketplace,
    postings: list[Posting],
    free: dict[int, int],
    places: dict[int | None, int],
) -> int:
    current: dict[int | None, list[Posting]] = defaultdict(list)
    for posting in postings:
        if not posting.finished:
            current[posting.task_id].append(posting)
    new: list[Posting] = []
    cost, added = campaign.place_cost, 0
    affordable = int(campaign.uncommitted // cost)
    for task_id, wanted in places.items():
        more = min(wanted - sum(free[p.pk] for p in current[task_id]), affordable - added)
        if more <= 0 or any(p.over_budget for p in current[task_id]):
            continue
        # Growing a posting keeps out whoever has already had a turn at it.
        roomy = [p for p in current[task_id] if via.can_grow(p, p.places + more)]
        posting = roomy[0] if roomy else Posting(campaign=campaign, task_id=task_id)
        if not roomy:
            new.append(posting)
        elif posting.state == State.STOPPED and free[posting.pk]:
            continue  # Someone stopped it on the marketplace's site, and growing would restart it.
        posting.places += more
        posting.reserved += more * cost
        added += more
    _commit(campaign, added * cost)
    Posting.objects.bulk_create(new, 500)
    return added


def _wanted(campaign: Campaign, via: Marketplace) -> dict[int | None, int]:
    """Places still to be confirmed, by task or for the whole campaign."""
    tasks = campaign.tasks.filter(open_places__gt=0).order_by("number")
    if via.posts_each_task:
        return dict(tasks.values_list("pk", "open_places"))
    # Read first, so that a lease taken meanwhile is missed for a round and not counted twice.
    leased = campaign.assignments.filter(
        holds_place=True, state__in=[Assignment.State.STARTED, Assignment.State.SUBMITTED]
    ).count()
    # A rejection that is still to be delivered will reopen its own place.
    reopening = Submission.objects.filter(
        posting__campaign=campaign, status=Status.SUBMITTED, verdict=Status.REJECTED
    ).count()
    return {None: leased + sum(tasks.values_list("open_places", flat=True)) - reopening}


def _withdraw_spare(campaign: Campaign, postings: list[Posting]) -> None:
    """Take down what nobody should start: all in a halted campaign, or a place filled since."""
    open_tasks = set(campaign.tasks.filter(open_places__gt=0).values_list("pk", flat=True))
    free = offered(postings)
    for posting in postings:
        has_work = posting.task_id in open_tasks if posting.task_id else bool(open_tasks)
        if campaign.state != Campaign.State.OPEN:
            posting.withdrawn |= free[posting.pk] > 0 or not posting.task_id
        elif posting.over_budget:
            posting.withdrawn |= posting.state == State.OPEN and free[posting.pk] > 0
        elif not has_work:
            posting.withdrawn |= free[posting.pk] > posting.working
        elif posting.state == State.OPEN:
            posting.withdrawn = False


def _commit(campaign: Campaign, amount: Decimal) -> None:
    ledger.charge(campaign, amount)  # The room was measured. Only what is spent can pass it.
    campaign.committed += amount
