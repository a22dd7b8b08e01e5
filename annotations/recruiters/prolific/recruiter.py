"""Recruiting on Prolific: one study a campaign, and one submission a task."""

import re
from collections.abc import Iterator, Mapping
from decimal import ROUND_UP, Decimal
from functools import cached_property
from itertools import chain
from typing import Any

from django import forms
from django.conf import settings
from django.utils.dateparse import parse_datetime

from annotations.lib.errors import Refused
from annotations.models import Campaign, Payment
from annotations.models.postings import Posting, Submission
from annotations.recruiters import addresses, listings
from annotations.recruiters.errors import RecruiterError, unless_refused
from annotations.recruiters.marketplace import Exit, Impostor, Listing, Marketplace, Visitor, Work
from annotations.recruiters.prolific import filters, money, studies, submissions
from annotations.recruiters.prolific.client import Client

State, Status = Posting.State, Submission.Status
CORPORATE_FEE = Decimal("42.86")  # per cent; the academic rate is lower
REVERSALS = {Status.REJECTED: "UNREJECT", Status.RETURNED: "UNRETURN"}
SHORTEST_REJECTION = 100  # characters


class Prolific(Marketplace):
    name = "prolific"
    label = "Prolific"
    posts_each_task = False
    takes_place = (Status.SUBMITTED, *Submission.PAID)
    watched_days = 30

    class Options(Marketplace.Options):
        fee_percent = forms.DecimalField(
            min_value=0,
            max_value=200,
            decimal_places=2,
            required=False,
            help_text=f"Prolific's fee and tax on each payment (default: {CORPORATE_FEE})",
        )
        any_language = forms.BooleanField(
            required=False,
            help_text="no filter on language, for one that Prolific does not list; "
            "add the language test",
        )

    @cached_property
    def api(self) -> Client:
        addresses.require_address(settings.PROLIFIC_API_URL, "PROLIFIC_API_URL")
        return Client(settings.PROLIFIC_API_URL, settings.PROLIFIC_TOKEN)

    @property
    def site(self) -> str:
        local = addresses.is_loopback(settings.PROLIFIC_API_URL)
        return addresses.origin(settings.PROLIFIC_API_URL) if local else "https://app.prolific.com"

    def configure(self, campaign: Campaign, options: dict[str, Any]) -> None:
        if campaign.options.get("reject_failed"):
            raise Refused("Prolific does not allow a rejection for failing a control.")
        self.take_options(campaign, options)
        percent = CORPORATE_FEE if options["fee_percent"] is None else options["fee_percent"]
        campaign.options |= {"fee_percent": str(percent), "any_language": options["any_language"]}
        money.require_fair_pay(campaign)
        studies.require_short_lease(campaign)
        campaign.fee = self.bonus_fee(campaign, campaign.reward)

    def check(self, campaign: Campaign, cost: Decimal) -> None:
        addresses.require_reachable(settings.PUBLIC_URL, settings.PROLIFIC_API_URL)
        filters.of(self.api, campaign)
        money.require_funds(self.api, campaign, cost)
        money.require_known_fee(self.api, campaign)

    def url(self, campaign: Campaign) -> str:
        study = campaign.postings.exclude(remote_id="").values_list("remote_id", flat=True).last()
        return f"{self.site}/researcher/workspaces/studies/{study}" if study else self.site

    def bonus_fee(self, campaign: Campaign, amount: Decimal) -> Decimal:
        fee = amount * Decimal(campaign.options["fee_percent"]) / 100
        return fee.quantize(money.CENT, ROUND_UP)

    def least_hourly(self, campaign: Campaign) -> int:
        return money.PAY[campaign.currency][0]

    def screen_out_pay(self, campaign: Campaign) -> Decimal:
        tested = campaign.options.get("language_test")
        return money.screen_out_pay(campaign) if tested else Decimal(0)

    def identify(self, posting: Posting, query: Mapping[str, str]) -> Visitor | None:
        worker, session = query.get("PROLIFIC_PID", ""), query.get("SESSION_ID", "")
        if re.fullmatch(r"[\w-]{1,64}", session, re.ASCII):
            found = self.api.if_offered(f"/submissions/{session}/")
            # A quota sample is split into child studies.
            ours = posting.remote_id in (found.get("study_id"), found.get("parent_study_id"))
            if ours and found["participant"] == worker:
                return Visitor(
                    worker,
                    session,
                    confirmed=True,
                    working=found["status"] in submissions.WORKING,
                    since=parse_datetime(found.get("started_at") or ""),
                )
        if posting.campaign.live and session:
            raise Impostor
        return None  # A draft's preview comes with made-up ids.

    def exit(self, posting: Posting, visitor: Visitor, receipt: str) -> Exit:
        return self._exit(posting.completion_code.upper())

    def screen_out_exit(self, posting: Posting) -> Exit | None:
        return self._exit(studies.screen_out_code(posting)) if posting.remote_slots else None

    def _exit(self, code: str) -> Exit:
        return Exit(f"{self.site}/submissions/complete?cc={code}", code=code)

    def poll(self, postings: list[Posting]) -> Iterator[tuple[Posting, Listing, list[Work]]]:
        for posting in postings:
            if not (listing := self._find(posting)):
                continue
            if listing.state in (State.DRAFT, State.SCHEDULED, State.GONE):
                yield posting, listing, []
                continue
            if posting.campaign.state != Campaign.State.OPEN:
                # So that it can be stopped even if the next call fails.
                yield posting, listing._replace(working=posting.working), []
            counts = submissions.counts(self.api, listing.remote_id)
            full = 0 < listing.facts["remote_slots"] <= counts[Status.SCREENED_OUT]
            listing = listing._replace(working=counts[Status.WORKING], out_of_slots=full)
            yield posting, listing, []
            if submissions.seem_known(posting, counts):
                page, following = submissions.recheck(self.api, posting)
                yield posting, listing._replace(facts={"next_page": following}), page
            for page in submissions.changes(self.api, posting, counts):
                yield posting, listing, page
            rewards, bonuses = money.paid(self.api, listing.remote_id)
            yield posting, listing._replace(rewards=rewards, bonuses=bonuses), []

    def _find(self, posting: Posting) -> Listing | None:
        study_id = posting.remote_id
        if not study_id:
            named = chain.from_iterable(self.api.pages("/studies/"))
            ours = (
                s["id"] for s in named if (s.get("internal_name") or "").endswith(posting.token)
            )
            study_id = next(ours, "")
        try:
            return studies.listing(self._study(study_id)) if study_id else None
        except RecruiterError as error:
            # Only a draft can be deleted. Any other study is missing only to the wrong token.
            if error.code != "404" or posting.state not in (State.DRAFT, State.SCHEDULED):
                raise
        return Listing(study_id, State.GONE, 0)

    def _study(self, study_id: str) -> dict[str, Any]:
        return self.api.call("GET", f"/studies/{study_id}/")

    def _submission(self, remote_id: str) -> dict[str, Any]:
        return self.api.call("GET", f"/submissions/{remote_id}/")

    def look_up(self, campaign: Campaign, remote_id: str) -> Work:
        return submissions.work(self._submission(remote_id))

    def make_group(self, posting: Posting) -> str:
        # A published study's filters are fixed, but it follows a group that they name.
        if len(spaces := money.workspaces(self.api, settings.PROLIFIC_PROJECT)) == 1:
            body = {"name": f"No task left in {posting.campaign}", "workspace_id": spaces[0]}
            with unless_refused():
                return self.api.call("POST", "/participant-groups/", body).get("id") or ""
        return ""

    def set_group(self, posting: Posting, worker_ids: list[str]) -> None:
        path = f"/participant-groups/{posting.group_id}/"
        try:
            self.api.call("PATCH", path, {"participant_ids": worker_ids})
        except RecruiterError as error:
            if error.code != "404":  # A group that the owner deleted keeps nobody out.
                raise

    def create(self, posting: Posting) -> Listing:
        study = studies.request(self.api, posting, self.entry_url(posting))
        if posting.slots:
            codes = [*study["completion_codes"], studies.paid_screen_out(posting)]
            # Only some workspaces can pay a screen-out. The others pay it as a bonus.
            with unless_refused():
                return self._create(study | {"completion_codes": codes})
        return self._create(study)

    def _create(self, study: dict[str, Any]) -> Listing:
        return studies.listing(study | self.api.call("POST", "/studies/", study))

    def grow(self, posting: Posting) -> Listing:
        if edits := studies.edits(posting, self._study(posting.remote_id)):
            self.api.call("PATCH", f"/studies/{posting.remote_id}/", edits)
        return studies.listing(self._study(posting.remote_id))

    def open(self, posting: Posting) -> Listing:
        if posting.state == State.PAUSED:
            return self._move(posting, "START")
        if posting.state == State.SCHEDULED:
            self._move(posting, "CANCEL_PUBLISH")
        self.grow(posting)
        return self._move(posting, "PUBLISH")

    def close(self, posting: Posting) -> Listing:
        if posting.state == State.SCHEDULED:
            return self._move(posting, "CANCEL_PUBLISH")
        for_good = posting.campaign.state == Campaign.State.CLOSED
        return self._move(posting, "STOP" if for_good else "PAUSE")

    def _move(self, posting: Posting, action: str) -> Listing:
        path = f"/studies/{posting.remote_id}/transition/"
        return studies.listing(self.api.call("POST", path, {"action": action}))

    def send_verdict(self, submission: Submission) -> None:
        campaign, body = submission.posting.campaign, {"action": "APPROVE"}
        if submission.verdict == Status.REJECTED:
            message = listings.rejection(campaign, submission.reason, SHORTEST_REJECTION)
            category = "OTHER" if submission.assignment_id else "NO_DATA"
            body = {"action": "REJECT", "message": message, "rejection_category": category}
        # Prolific does not say what a verdict does to work that its site has paid in part.
        if (now := self.look_up(campaign, submission.remote_id)).status == Status.SUBMITTED:
            now = self._decide(submission, body)
        if now.status != submission.verdict:
            raise RecruiterError(f"Prolific has not {submission.verdict} {now.remote_id} yet.")

    def approve_after_all(self, submission: Submission) -> Work:
        now = self.look_up(submission.posting.campaign, submission.remote_id)
        with unless_refused():
            if action := REVERSALS.get(now.status):
                now = self._decide(submission, {"action": action})
            if now.status in (Status.SUBMITTED, Status.TIMED_OUT):
                now = self._decide(submission, {"action": "APPROVE"})
            return now
        # The refusal may mean that someone has just decided it on the site.
        return self.look_up(submission.posting.campaign, submission.remote_id)

    def _decide(self, submission: Submission, body: dict[str, str]) -> Work:
        self.api.call("POST", f"/submissions/{submission.remote_id}/transition/", body)
        # Prolific ignores a transition on a decided submission, so success proves nothing.
        return self.look_up(submission.posting.campaign, submission.remote_id)

    def prepare_bonus(self, submission: Submission, payment: Payment) -> str:
        """A paid bonus shows only as an amount, so note how many like it are there already."""
        found = self._submission(submission.remote_id)
        body = {
            "study_id": found["study_id"],
            "csv_bonuses": f"{submission.remote_id},{payment.amount:.2f}\n",
        }
        prepared = self.api.call("POST", "/submissions/bonus-payments/", body)
        return f"{prepared['id']} {_bonuses_like(found, payment)}"

    def send_bonus(self, submission: Submission, payment: Payment) -> None:
        self.api.call("POST", f"/bulk-bonus-payments/{payment.reference.split()[0]}/pay/")

    def bonus_arrived(self, submission: Submission, payment: Payment) -> bool:
        found = self._submission(submission.remote_id)
        return _bonuses_like(found, payment) > int(payment.reference.split()[1])


def _bonuses_like(submission: dict[str, Any], payment: Payment) -> int:
    return (submission.get("bonus_payments") or []).count(money.cents(payment.amount))
