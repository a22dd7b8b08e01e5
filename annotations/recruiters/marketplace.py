"""What a marketplace provides beyond a recruiter.

Its methods, except `poll`, run in threads, so they read only the rows that they are given. Each
raises RecruiterError. A write is repeated only after `poll` or `look_up` has shown it is still due.
"""

from abc import abstractmethod
from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from django import forms
from django.conf import settings
from django.urls import reverse

from annotations.models import Campaign, Payment
from annotations.models.postings import Posting, Submission
from annotations.recruiters.base import Recruiter


class Listing(NamedTuple):
    """A posting as the marketplace has it."""

    remote_id: str
    state: Posting.State
    places: int
    working: int = 0
    version: str = ""
    reward: Decimal | None = None  # where it can be changed on the marketplace's site
    bonuses: Decimal | None = None  # all that it has paid, ours included
    rewards: Decimal | None = None  # all that it has paid, with screen-outs and without fees
    out_of_slots: bool = False  # so it pauses by itself
    facts: Mapping[str, Any] = {}  # further fields of the posting


class Work(NamedTuple):
    """A submission as the marketplace has it."""

    remote_id: str
    worker_id: str
    status: Submission.Status
    receipt: str = ""
    posting_id: str = ""


class Visitor(NamedTuple):
    worker_id: str
    remote_id: str
    confirmed: bool  # the marketplace vouches for them; otherwise the ids are only a claim
    working: bool = True  # their turn there has not ended
    submit_to: str = ""
    since: datetime | None = None  # when they took their place there


class Exit(NamedTuple):
    """How a worker hands in: by posting the fields to the address, or with none by going there."""

    url: str
    fields: Mapping[str, str] = {}
    code: str = ""  # to type in, if that fails


class Impostor(Exception):
    """An address that the marketplace did not make."""


class Marketplace(Recruiter):
    marketplace = True
    label: str  # workers read it too
    posts_each_task: bool  # otherwise one posting serves the campaign
    takes_place: tuple[Submission.Status, ...]  # the others leave theirs to another worker
    postings_lapse = False  # so a pause that we did not ask for is only its lifetime ending
    overturn_days = 0  # after these, rejected work can be paid only by a bonus
    repeats_bonuses_safely = False
    threads = 1

    class Options(forms.Form):
        live = forms.BooleanField(
            required=False, help_text="hire real workers for real money; else a sandbox or a draft"
        )
        min_approval = forms.IntegerField(
            min_value=0,
            max_value=100,
            required=False,
            help_text="the least share of a worker's past work that was approved (default: 95)",
        )

    def take_options(self, campaign: Campaign, options: Mapping[str, int | None]) -> None:
        campaign.live, campaign.open_link = bool(options["live"]), True
        least = options["min_approval"]
        campaign.options["min_approval"] = 95 if least is None else least

    def entry_url(self, posting: Posting) -> str:
        return settings.PUBLIC_URL + reverse("market-entry", args=[posting.token])

    def can_grow(self, posting: Posting, places: int) -> bool:
        return True

    def sites(self, campaign: Campaign) -> list[str]:
        """Who may frame its pages and receive their forms, as a Content-Security-Policy has it."""
        return []

    def screen_out_exit(self, posting: Posting) -> Exit | None:
        """Where the marketplace pays someone who failed the test. Otherwise they get a bonus."""
        return None

    def approve_after_all(self, submission: Submission) -> Work:
        """Try to pay rejected, returned or timed-out work by approval. Return how it stands."""
        return self.look_up(submission.posting.campaign, submission.remote_id)

    def set_block(self, campaign: Campaign, worker_id: str, blocked: bool) -> None:
        """Where the marketplace cannot block, the worker is only turned away on arrival."""

    def make_group(self, posting: Posting) -> str:
        """Before it is created: the id of a new group, whose members cannot take its places.

        Empty where there can be none. They are then only turned away on arrival.
        """
        return ""

    def set_group(self, posting: Posting, worker_ids: list[str]) -> None:
        """Make these the only members of its group."""

    @abstractmethod
    def identify(self, posting: Posting, query: Mapping[str, str]) -> Visitor | None:
        """Who came with this query string; None for a preview. Raises Impostor."""

    @abstractmethod
    def exit(self, posting: Posting, visitor: Visitor, receipt: str) -> Exit: ...

    @abstractmethod
    def poll(self, postings: list[Posting]) -> Iterable[tuple[Posting, Listing, list[Work]]]:
        """Each posting that was ever created, also if the reply was lost.

        Submissions that have not changed may be left out. A posting may come several times, each
        time with some of them: they are stored before the next call is made.
        """

    @abstractmethod
    def look_up(self, campaign: Campaign, remote_id: str) -> Work: ...

    @abstractmethod
    def create(self, posting: Posting) -> Listing: ...

    @abstractmethod
    def grow(self, posting: Posting) -> Listing:
        """Raise its places from `remote_places` to `places`, and likewise its slots."""

    @abstractmethod
    def open(self, posting: Posting) -> Listing: ...

    @abstractmethod
    def close(self, posting: Posting) -> Listing:
        """Stop new starts: for good if the campaign is closed."""

    @abstractmethod
    def send_verdict(self, submission: Submission) -> None: ...

    @abstractmethod
    def prepare_bonus(self, submission: Submission, payment: Payment) -> str:
        """Pay nothing yet. Return the reference that the next two will find on the payment."""

    @abstractmethod
    def send_bonus(self, submission: Submission, payment: Payment) -> None: ...

    @abstractmethod
    def bonus_arrived(self, submission: Submission, payment: Payment) -> bool: ...
