"""A campaign as a study, and a study as a listing."""

from hashlib import sha256
from math import ceil, sqrt
from typing import Any

from django.conf import settings

from annotations.lib.advice import option
from annotations.lib.errors import Refused
from annotations.models import Campaign
from annotations.models.postings import Posting
from annotations.recruiters import listings
from annotations.recruiters.marketplace import Listing
from annotations.recruiters.prolific import filters
from annotations.recruiters.prolific.client import Client
from annotations.recruiters.prolific.money import amount, cents

State = Posting.State
STATES = {
    "UNPUBLISHED": State.DRAFT,
    "SCHEDULED": State.SCHEDULED,
    "PUBLISHING": State.PUBLISHING,
    "ACTIVE": State.OPEN,
    "PAUSED": State.PAUSED,
    "AWAITING REVIEW": State.STOPPED,
    "COMPLETED": State.STOPPED,
}
PLACEHOLDERS = "&".join(f"{n}={{{{%{n}%}}}}" for n in ("PROLIFIC_PID", "STUDY_ID", "SESSION_ID"))
LONGEST = 24 * 60 - 1  # minutes that a submission may be allowed
SCREEN_OUT = "FIXED_SCREEN_OUT_PAYMENT"


def require_short_lease(campaign: Campaign) -> None:
    if campaign.lease_minutes > LONGEST:
        raise Refused(
            f"Prolific allows at most {LONGEST:,} minutes for a task, not "
            f"{campaign.lease_minutes:,}. Give a lower {option('lease_minutes')}.",
            field="lease_minutes",
        )


def request(api: Client, posting: Posting, url: str) -> dict[str, Any]:
    campaign = posting.campaign
    code = {"code": posting.completion_code.upper(), "code_type": "COMPLETED"}
    kept_out = {"filter_id": "participant_group_blocklist", "selected_values": [posting.group_id]}
    return {
        "name": listings.title(campaign),
        "description": listings.description(posting),
        # Prolific has no request token. This finds a study whose creation went unanswered.
        "internal_name": f"{campaign.name} {posting.token}",
        "external_study_url": f"{url}?{PLACEHOLDERS}",
        "prolific_id_option": "url_parameters",
        "completion_codes": [code | {"actions": [{"action": "MANUALLY_REVIEW"}]}],
        "filters": filters.of(api, campaign) + [kept_out] * bool(posting.group_id),
        **_terms(posting, {}),
    }


def edits(posting: Posting, study: dict[str, Any]) -> dict[str, Any]:
    """What must change there. In a draft, this overrides the owner's edits to the terms."""
    if study["status"] == "UNPUBLISHED":
        wanted = _terms(posting, study)
        if _screen_out(study):
            ours = screen_out_code(posting)
            others = [code for code in study["completion_codes"] if code["code"] != ours]
            wanted["completion_codes"] = [*others, paid_screen_out(posting)]
    else:
        wanted = _size(posting, study)
        if 0 < _screen_out(study).get("slots", 0) < posting.slots:
            more = {"action": SCREEN_OUT, "slots": posting.slots}
            wanted["completion_codes"] = [{"code": screen_out_code(posting), "actions": [more]}]
    return {name: value for name, value in wanted.items() if study.get(name) != value}


def _size(posting: Posting, study: dict[str, Any]) -> dict[str, Any]:
    turns = {"max_submissions_per_participant": posting.turns or -1}
    return {
        "total_available_places": posting.places,
        "submissions_config": (study.get("submissions_config") or {}) | turns,
    }


def _terms(posting: Posting, study: dict[str, Any]) -> dict[str, Any]:
    """What the budget and the leases rest on."""
    campaign = posting.campaign
    shortest = ceil(2 + 2 * campaign.minutes + 2 * sqrt(campaign.minutes))
    return {
        **_size(posting, study),
        "reward": cents(campaign.reward),
        "estimated_completion_time": campaign.minutes,
        "maximum_allowed_time": min(max(campaign.lease_minutes, shortest), LONGEST),
        **({"project": settings.PROLIFIC_PROJECT} if settings.PROLIFIC_PROJECT else {}),
    }


def screen_out_code(posting: Posting) -> str:
    """Whoever is given it cannot work out the completion code from it."""
    return sha256(posting.completion_code.encode()).hexdigest()[:16].upper()


def paid_screen_out(posting: Posting) -> dict[str, Any]:
    terms = {"fixed_screen_out_reward": cents(posting.screen_out_pay), "slots": posting.slots}
    return {
        "code": screen_out_code(posting),
        "code_type": "FIXED_SCREENOUT",
        "actions": [{"action": SCREEN_OUT, **terms}],
    }


def _screen_out(study: dict[str, Any]) -> dict[str, Any]:
    actions = (a for code in study.get("completion_codes") or [] for a in code["actions"])
    return next((action for action in actions if action["action"] == SCREEN_OUT), {})


def listing(study: dict[str, Any]) -> Listing:
    state, screen_out = STATES.get(study["status"], State.UNKNOWN), _screen_out(study)
    facts = {
        "remote_status": str(study["status"])[:40],
        "remote_slots": screen_out.get("slots", 0),
        "underpaying": bool(study.get("is_underpaying")),
        "remote_hourly": amount(study.get("average_reward_per_hour") or 0),
    }
    if (pay := screen_out.get("fixed_screen_out_reward")) and state in Posting.PUBLISHED:
        facts["screen_out_pay"] = amount(pay)
    return Listing(
        study["id"],
        state,
        int(study["total_available_places"]),
        reward=amount(study["reward"]) if study.get("reward") else None,
        facts=facts,
    )
