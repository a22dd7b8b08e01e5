"""Postings as HITs, and HITs and assignments as what sync understands."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.utils import timezone

from annotations.lib.languages import resolve
from annotations.models.postings import Posting, Submission
from annotations.recruiters import listings
from annotations.recruiters.errors import RecruiterError
from annotations.recruiters.marketplace import Listing, Work
from mturk import documents
from mturk.client import Client

LOCALE = "00000000000000000071"
APPROVAL_RATE = "000000000000000000L0"
RECEIPT = "receipt"
# Sync renews it, so the HITs of a server that is switched off end by themselves.
LIFETIME = timedelta(days=7)
AUTO_APPROVAL = timedelta(days=10)  # after Recruiter.review_days
CLOCK_SKEW = timedelta(minutes=5)


def request(posting: Posting, url: str) -> dict[str, Any]:
    campaign = posting.campaign
    qualifications: list[dict[str, Any]] = []
    if campaign.country:
        where = {"Comparator": "EqualTo", "LocaleValues": [{"Country": campaign.country}]}
        qualifications.append({"QualificationTypeId": LOCALE, **where})
    if least := campaign.options["min_approval"]:
        how_good = {"Comparator": "GreaterThanOrEqualTo", "IntegerValues": [least]}
        qualifications.append({"QualificationTypeId": APPROVAL_RATE, **how_good})
    return {
        "Title": listings.title(campaign),
        "Description": listings.description(posting),
        "Keywords": f"{resolve(campaign.language).name}, {campaign.kind}, language, research",
        "Question": documents.write_question(url),
        "Reward": f"{campaign.reward:.2f}",
        "MaxAssignments": posting.places,
        "LifetimeInSeconds": int(LIFETIME.total_seconds()),
        "AssignmentDurationInSeconds": campaign.lease_minutes * 60,
        "AutoApprovalDelayInSeconds": int(AUTO_APPROVAL.total_seconds()),
        "QualificationRequirements": qualifications,
        # The token lapses after a day; the annotation finds the HIT for as long as it exists.
        "UniqueRequestToken": posting.token,
        "RequesterAnnotation": posting.token,
    }


def find(mturk: Client, postings: list[Posting]) -> Iterator[tuple[Posting, Listing]]:
    """One call for each hundred HITs of the account, until all of these have been seen."""
    wanted = {posting.token: posting for posting in postings}
    for hit in mturk.pages("list_hits", "HITs"):
        if posting := wanted.pop(hit.get("RequesterAnnotation", ""), None):
            yield posting, listing(hit)
            if not wanted:
                return
    for posting in wanted.values():
        if posting.remote_id:  # A listing can lag behind a new HIT, so ask before giving it up.
            yield posting, get(mturk, posting.remote_id)


def get(mturk: Client, hit_id: str) -> Listing:
    try:
        return listing(mturk.call("get_hit", HITId=hit_id)["HIT"])
    except RecruiterError as error:
        if error.code != "HITDoesNotExist":
            raise
    return Listing(hit_id, Posting.State.GONE, 0)


def listing(hit: dict[str, Any]) -> Listing:
    available = hit.get("NumberOfAssignmentsAvailable", hit["MaxAssignments"])
    working = hit.get("NumberOfAssignmentsPending", 0)
    decided = hit.get("NumberOfAssignmentsCompleted", 0)
    submitted = hit["MaxAssignments"] - available - working
    state = Posting.State.OPEN
    if hit["HITStatus"] == "Disposed":
        state = Posting.State.GONE
    elif hit["Expiration"] < timezone.now() + CLOCK_SKEW * (hit["HITStatus"] != "Assignable"):
        state = Posting.State.PAUSED
    version = f"{submitted} submitted, {decided} decided" if submitted or decided else ""
    return Listing(hit["HITId"], state, hit["MaxAssignments"], working, version)


def work(assignment: dict[str, Any]) -> Work:
    return Work(
        assignment["AssignmentId"],
        assignment["WorkerId"],
        Submission.Status(assignment["AssignmentStatus"].lower()),
        documents.read_answers(assignment.get("Answer", "")).get(RECEIPT, ""),
        assignment["HITId"],
    )
