"""Reading a study's submissions, with calls for what has changed and none for the rest."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.db.models import Count
from django.utils import timezone

from annotations.models import Assignment
from annotations.models.postings import Posting, Submission
from annotations.recruiters.errors import unless_refused
from annotations.recruiters.marketplace import Work
from annotations.recruiters.prolific.client import Client

Status = Submission.Status
WORKING = ("RESERVED", "ACTIVE")
# Work that waits for a verdict comes first, so that a failure further on does not hold it up.
ENDED = {
    "AWAITING REVIEW": Status.SUBMITTED,
    "APPROVED": Status.APPROVED,
    "REJECTED": Status.REJECTED,
    "RETURNED": Status.RETURNED,
    "TIMED-OUT": Status.TIMED_OUT,
    "SCREENED OUT": Status.SCREENED_OUT,
    "PARTIALLY APPROVED": Status.PARTLY_PAID,  # last, since the list may refuse to be asked for it
}
OVERDUE = 10  # the most that one sync looks up singly


def work(row: dict[str, Any]) -> Work:
    """From a row of the list, or from a submission's detail."""
    name = row.get("status") or ""
    status = Status.WORKING if name in WORKING else ENDED.get(name, Status.UNKNOWN)
    return Work(row["id"], row.get("participant_id") or row.get("participant") or "", status)


def counts(api: Client, study_id: str) -> Counter[str]:
    """By our statuses. Empty if Prolific does not say."""
    theirs = api.if_offered(f"/studies/{study_id}/submissions/counts/")
    found: Counter[str] = Counter()
    if theirs.get("TOTAL") is not None:
        found.update({status: int(theirs.get(name) or 0) for name, status in ENDED.items()})
        found[Status.WORKING] = sum(int(theirs.get(name) or 0) for name in WORKING)
        found[Status.UNKNOWN] = int(theirs["TOTAL"]) - found.total()
    return found


def seem_known(posting: Posting, theirs: Counter[str]) -> bool:
    """Whether some have ended, and we have as many of each status as Prolific counts."""
    ours = Counter(dict(posting.submissions.values_list("status").annotate(Count("pk"))))
    ended = [*ENDED.values(), Status.UNKNOWN]
    return any(theirs[s] for s in ended) and all(ours[s] >= theirs[s] for s in ended)


def recheck(api: Client, posting: Posting) -> tuple[list[Work], int]:
    """Two that swap statuses change no count, so idle syncs go round the list, a page each.

    Return what has ended on that page, and the number of the next.
    """
    number, query = posting.next_page, {"study": posting.remote_id, "ordering": "started_at"}
    with unless_refused():
        rows, more = api.page("/submissions/", number, **query)
        ended = [each for each in map(work, rows) if each.status != Status.WORKING]
        return ended, number + 1 if more else 1
    return [], 1


def changes(api: Client, posting: Posting, theirs: Counter[str]) -> Iterator[list[Work]]:
    """Page by page: the newest of each status, until we have as many as Prolific counts."""
    known = dict(posting.submissions.values_list("remote_id", "status"))

    def read(**query: str) -> Iterator[list[Work]]:
        query |= {"study": posting.remote_id, "ordering": "-started_at"}
        for rows in api.pages("/submissions/", **query):
            page = [work(row) for row in rows]
            known.update({each.remote_id: each.status for each in page})
            yield page

    def lacks(status: Status) -> bool:
        return Counter(known.values())[status] < theirs[status]

    def agree_on_unknown() -> bool:
        return Counter(known.values())[Status.UNKNOWN] == theirs[Status.UNKNOWN]

    # The list cannot be asked for a status that we do not know.
    unread = dict(ENDED) if theirs and agree_on_unknown() else {}
    with unless_refused():
        # One that has left a status hides a newcomer to it, until it is found in another.
        while name := next((name for name, status in unread.items() if lacks(status)), None):
            for page in read(status=name.replace(" ", "_")):
                yield page
                if not lacks(unread[name]):
                    break
            else:
                del unread[name]
    # Nobody's pay may depend on the filter, whose spellings are unverified.
    if not (theirs and agree_on_unknown()) or any(map(lacks, ENDED.values())):
        yield from read()
    yield from _awaited(api, posting, known)


def _awaited(api: Client, posting: Posting, known: dict[str, str]) -> Iterator[list[Work]]:
    """Answers can come after their submission has ended, and the list may leave one out."""
    answered = posting.campaign.assignments.filter(state=Assignment.State.SUBMITTED)
    ended, overdue = [], []
    for remote_id, worker, deadline in answered.values_list(
        "remote_id", "worker__remote_id", "deadline"
    ):
        if (status := known.get(remote_id, Status.WORKING)) != Status.WORKING:
            ended.append(Work(remote_id, worker, Status(status)))
        elif deadline < timezone.now():
            overdue.append(remote_id)
    yield ended
    for remote_id in overdue[:OVERDUE]:
        if found := api.if_offered(f"/submissions/{remote_id}/"):
            yield [work(found)]
