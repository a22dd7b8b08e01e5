"""One repeatable round of housekeeping. sync_hits, Celery beat and `serve` all call it."""

import logging
from collections import Counter

from django.db import transaction

from annotations.actions.campaigns import skipped
from annotations.actions.market import (
    arrivals,
    keeping_out,
    places,
    postings,
    rehearsals,
    screen_outs,
    transfers,
    verdicts,
)
from annotations.actions.market.calls import Round, alone
from annotations.actions.money import funding
from annotations.actions.quality import controls, rescreening, writing_checks
from annotations.actions.studies import launching
from annotations.actions.work import consent, erased_text, expiry, recordings, review
from annotations.lib.advice import run, speaking_to
from annotations.lib.errors import Refused
from annotations.models import Assignment, Campaign
from annotations.models.postings import Refusal
from annotations.recruiters.errors import BUSY, RecruiterError
from annotations.reports.campaigns.market import is_at_rest, needs_a_look

MOST_ROUNDS = 100
ODD_REPLY = (AttributeError, KeyError, TypeError, ValueError)


def sync() -> Counter[str]:
    """Return how many of each thing were done."""
    done: Counter[str] = Counter()
    done["leases or grace periods ended"] = expiry.expire_due(Assignment.objects.all())
    done.update(rescreening.look_back())
    done["campaigns paused for lack of controls"] = controls.pause_unchecked()
    done["tasks added for skipped pivots"] = skipped.ask_again()
    funding.keep_funded()
    done["withdrawn assignments left out"] = consent.leave_out_answers()
    done["held assignments paid"] = review.pay_held()
    done["assignments paid that waited for budget"] = review.pay_waiting(Assignment.objects.all())
    rescreening.learn_spelling()
    for campaign in Campaign.objects.order_by("pk"):
        done += exchange(campaign)
    done.update(writing_checks.check())
    done.update(recordings.tidy())
    erased_text.finish()
    if launched := +launching.advance_all():  # Last, since preparing media can take long.
        done += launched
        for campaign in Campaign.objects.exclude(stage=None).order_by("pk"):
            done += exchange(campaign)
    return +done


def exchange(campaign: Campaign) -> Counter[str]:
    """Bring a campaign and its marketplace, if it has one, into step. Refusals are stored."""
    if not campaign.via.marketplace:
        return Counter()
    with alone(campaign), speaking_to("later"):
        campaign.refresh_from_db()
        round_ = Round(campaign)
        try:
            _exchange(round_)
        except Refused as error:
            passing = isinstance(error, RecruiterError) and error.code == BUSY
            if not passing and rehearsals.can_abandon(campaign):
                rehearsals.abandon(campaign)
            else:
                round_.refused[str(error)] += 1
        except ODD_REPLY:
            # One odd reply must not hold up the other campaigns' pay.
            logging.getLogger(__name__).exception("Syncing %s failed.", campaign)
            round_.refused[f"A reply from {round_.via.label} was not understood. See the log."] += 1
        if round_.refused or campaign.refusals.exists():
            with transaction.atomic():
                campaign.refusals.all().delete()
                Refusal.objects.bulk_create(
                    Refusal(campaign=campaign, message=message, calls=calls)
                    for message, calls in round_.refused.items()
                )
    return +round_.done


def deliver(campaign: Campaign) -> None:
    """Send a decision on now, through passing failures, or refuse with what is in the way."""
    for earlier in range(MOST_ROUNDS):
        stuck = not exchange(campaign) and earlier  # A second look settles a lost reply.
        if stuck or not campaign.refusals.exists():
            break
    if refusals := [*map(str, campaign.refusals.all())]:
        advice = (
            f"The rest is kept: the server sends it by itself. {run('sync_hits')} to send it now."
        )
        raise Refused("\n".join([*refusals[:10], advice]))


def _exchange(round_: Round) -> None:
    campaign, via = round_.campaign, round_.via
    busy = not is_at_rest(campaign) or needs_a_look(campaign)
    if busy:
        _poll(round_)
    arrivals.forget_old(campaign)
    verdicts.send(round_)
    transfers.send(round_)
    verdicts.send_blocks(round_)
    if round_.done["submissions rejected"] and not via.posts_each_task:
        _poll(round_)  # A rejection can reopen a full study.
    if busy:
        places.plan(campaign, via)
        keeping_out.send(round_)
        postings.send(round_)
    screen_outs.send(round_)  # once their money is set aside


def _poll(round_: Round) -> None:
    campaign = round_.campaign
    try:
        postings.poll(round_)
    except (RecruiterError, *ODD_REPLY):
        # No place may be posted now, since it could be a repeat. These two cannot pay twice.
        if campaign.state != Campaign.State.OPEN and not rehearsals.can_abandon(campaign):
            postings.halt(round_)
        if campaign.live:
            verdicts.send(round_)
        raise
