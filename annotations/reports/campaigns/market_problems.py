"""What is stuck on a campaign's marketplace, and where its records and ours disagree."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from annotations.lib.advice import operation, option, run
from annotations.models import Assignment, Campaign, Payment
from annotations.models.postings import Arrival, Posting, Submission
from annotations.reports.campaigns import totals
from annotations.reports.campaigns.market import offered, paid_by_bonus, submissions_of, unpaid
from annotations.reports.money import budgets

State, Status, Pay = Posting.State, Submission.Status, Payment.State
SHOWN = 5
SLOW_BONUS = timedelta(days=1)


def of(campaign: Campaign) -> list[str]:
    refusals = campaign.refusals.order_by("pk")[: SHOWN * 2]
    return [*map(str, refusals), *_of_postings(campaign), *_disagreements(campaign)]


def _of_postings(campaign: Campaign) -> Iterator[str]:
    postings = list(campaign.postings.filter(finished=False))
    for posting in postings:
        if posting.state == State.UNKNOWN:
            yield (
                f"The marketplace gives it a status that is not known here: {posting.remote_status}"
                ". Until that changes, sync opens nothing and adds no places. Look on its site."
            )
        elif posting.state == State.SCHEDULED:
            yield (
                "It is scheduled on the marketplace's site, and will then hire for real money. "
                f"To cancel that, use {operation('close_hits')}."
            )
    if over_budget := campaign.postings.filter(over_budget=True).exists():
        whose = "the study's" if campaign.stage and not budgets.is_fixed(campaign) else "it"
        missing = budgets.needed(campaign) - campaign.budget
        yield (
            "The budget does not cover all that the marketplace may pay, so nobody new is hired. "
            f"Raise {whose}{f' by at least {missing} {campaign.currency}' * (missing > 0)}."
        )
    unsettled = any(posting.state in Posting.UNSETTLED for posting in postings)
    if campaign.state != Campaign.State.OPEN or unsettled or over_budget:
        return
    free = offered(postings)
    if not campaign.live:
        yield (
            "This is a sandbox or a draft, so no real worker sees it. Publish it again with "
            f"{option('live')} to hire; any work done here then leaves the data."
        )
    elif any(p.state == State.DRAFT and not p.may_publish for p in postings):
        yield (
            "It is a draft again on the marketplace, and sync does not publish it. Publish it on "
            f"that site, or use {operation('close_hits')}."
        )
    if unsent := sum(max(p.places - p.remote_places, 0) for p in postings):
        yield f"Places not on the marketplace yet: {unsent:,}. {run('sync_hits')}."
    short = totals.open_places(campaign) - sum(free.values())
    lowered = (p for p in postings if p.most_places is not None and p.places >= p.most_places)
    if short > 0 and (cut := next(lowered, None)):
        yield (
            f"Places that are not offered: {short:,}. You lowered the study's places on the "
            f"marketplace's site, so sync keeps them at {cut.places:,}. Raise them there, or use "
            f"{operation('close_hits')}."
        )
    elif short > 0 and campaign.committed + campaign.place_cost > campaign.budget:
        yield (
            f"Places that the budget cannot cover: {short:,}. Raise it with "
            f"{operation('change_campaign')}."
        )
    halted = [p for p in postings if p.state in (State.STOPPED, State.PAUSED) and not p.task_id]
    if any(free[p.pk] > p.working and not p.withdrawn for p in halted):
        yield (
            "It was halted on the marketplace's site. Start it again there, or use "
            f"{operation('close_hits')}."
        )


def _disagreements(campaign: Campaign) -> Iterator[str]:
    submissions = submissions_of(campaign)
    unmatched = submissions.filter(assignment=None, verdict="")
    if found := _some(unmatched.filter(status=Status.SUBMITTED), "remote_id"):
        yield (
            f"Submitted on the marketplace with no answers here: {found}. Decide with "
            f"{operation('settle_submission')}, or the marketplace will pay in the end."
        )
    if found := _some(unmatched.filter(status=Status.APPROVED), "remote_id"):
        yield f"Paid by the marketplace with no answers here: {found}."
    if campaign.via.watched_days:
        yield from _of_reversals(campaign)
    overruled = submissions.filter(overruled=True)
    for status in (Status.APPROVED, Status.REJECTED) if overruled.exists() else ():
        if found := _some(overruled.filter(status=status), "assignment"):
            yield f"Assignments {status} on the marketplace against the decision here: {found}."
    doubtful = Payment.objects.filter(
        Q(state=Pay.UNKNOWN) | Q(state=Pay.SENT, decided_at__lt=timezone.now() - SLOW_BONUS),
        assignment__campaign=campaign,
    )
    if found := _some(doubtful.exclude(reference=""), "pk"):
        yield (
            f"Bonuses whose fate is unknown: {found}. Sync keeps looking for them. If the "
            f"marketplace's site does not show one, use {operation('resend_bonus')} with its "
            "number."
        )
    stranded = Payment.objects.filter(
        assignment__campaign=campaign,
        assignment__submission__posting__state=State.GONE,
        state__in=[Pay.OWED, Pay.SENT],
    )
    gone = campaign.postings.filter(state=State.GONE)
    if campaign.live and gone.exists() and (found := _some(stranded, "assignment")):
        yield f"Assignments with money owed that the marketplace no longer knows: {found}."
    late = timezone.now() - timedelta(minutes=campaign.lease_minutes)
    if n := Arrival.objects.filter(posting__campaign=campaign, submitted_at__lt=late).count():
        yield f"Pages answered here but never handed in, so neither counted nor paid: {n:,}."


def _of_reversals(campaign: Campaign) -> Iterator[str]:
    submissions, review = submissions_of(campaign), operation("review_work")
    awaiting = submissions.filter(status=Status.SUBMITTED)
    if found := _some(submissions.filter(status=Status.UNKNOWN), "remote_id"):
        yield (
            f"Submissions whose status on the marketplace is not known here: {found}. Sync does "
            "not count or pay them. Look on its site."
        )
    partly = submissions.filter(status=Status.PARTLY_PAID)
    if found := _some(priced := partly.exclude(part_paid=None), "remote_id"):
        total = priced.aggregate(n=Sum("part_paid"))["n"]
        yield (
            f"Submissions approved in part on the marketplace's site: {found}. They got {total} "
            f"{campaign.currency} in all, and sync pays no more. To add to that, use "
            f"{operation('pay_bonus')}."
        )
    if found := _some(partly.filter(part_paid=None), "remote_id"):
        yield (
            f"Submissions approved in part on the marketplace's site: {found}. It has not said how "
            "much it paid, so they count as paid in full. Sync pays no more."
        )
    if found := _some(submissions.filter(screen_out=Pay.UNKNOWN), "remote_id"):
        yield (
            f"Screen-outs whose bonus has an unknown fate: {found}. Sync keeps looking. If the "
            f"marketplace's site does not show one, pay it with {operation('settle_submission')}."
        )
    if found := _some(submissions.filter(screen_out=Pay.SENT), "remote_id"):
        yield f"Screen-outs whose bonus the marketplace has taken, but does not show yet: {found}."
    owed = submissions.filter(screen_out=Pay.OWED, status__in=Submission.UNREWARDED)
    if found := _some(owed.filter(posting__over_budget=True), "remote_id"):
        yield f"Screen-outs whose pay waits until you raise the budget: {found}."
    for status in Submission.LAPSED:
        if found := _some(unpaid().filter(posting__campaign=campaign, status=status), "assignment"):
            yield (
                f"Finished here but {status} on the marketplace, and unpaid: assignment {found}. "
                f"Decide with {review}."
            )
    late = awaiting.filter(assignment__state=Assignment.State.SURPLUS, assignment__payments=None)
    if found := _some(late, "assignment"):
        yield (
            f"Assignments that came when the budget was spent: {found}. Raise it, and approve them "
            f"with {review}."
        )
    undone = awaiting.filter(
        assignment__payments__state=Pay.REFUSED, assignment__payments__settled_at__isnull=False
    )
    if found := _some(undone, "assignment"):
        yield (
            f"Rejections that were undone on the marketplace's site: assignments {found}. Approve "
            f"them with {review}, or the marketplace will pay in the end."
        )
    if found := _some(paid_by_bonus(awaiting), "remote_id"):
        yield (
            "Submissions that were paid as a bonus, and now await review on the marketplace: "
            f"{found}. It will pay them again, unless they are returned."
        )
    repeats = Payment.objects.filter(assignment__campaign=campaign, kind=Payment.Kind.REPEAT)
    if found := _some(repeats.filter(state=Pay.CONFIRMED), "assignment"):
        yield (
            "Assignments paid twice, as a bonus and then by an approval on the marketplace: "
            f"{found}. The ledger has both payments."
        )


def _some(rows: QuerySet, field: str) -> str:
    found = list(rows.order_by("pk").values_list(field, flat=True))
    more = f" and {len(found) - SHOWN:,} more" if len(found) > SHOWN else ""
    return ", ".join(map(str, found[:SHOWN])) + more
