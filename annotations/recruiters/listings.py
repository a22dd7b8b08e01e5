"""What a marketplace shows to workers on our behalf, in their language."""

import re

from django.utils import translation
from django.utils.translation import gettext as _

from annotations.lib.languages import resolve
from annotations.models import Campaign
from annotations.models.postings import Posting
from annotations.registry import KINDS
from annotations.reports.installation.page_texts import speaking

CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
LONGEST_MESSAGE = 1024  # MTurk's limit


def title(campaign: Campaign) -> str:
    """With the language's English name, since that is what workers search for."""
    with speaking(campaign.pages_language):
        task = str(KINDS[campaign.kind].title_in(campaign))
        return f"{task[:90]} ({resolve(campaign.language).name[:35]})"


def description(posting: Posting) -> str:
    campaign = posting.campaign
    with speaking(campaign.pages_language):
        name = resolve(campaign.language).name_in(campaign.pages_language)
        about = _(
            "A short task for language research, for fluent speakers of %(language)s. "
            "It takes about %(minutes)s minutes and works on a phone."
        ) % {"language": name, "minutes": campaign.minutes}
    return f"{about} {screening(posting)}".strip()


def screening(posting: Posting) -> str:
    """The warning of a language test, if there is one."""
    campaign = posting.campaign
    if not campaign.options.get("language_test"):
        return ""
    with speaking(campaign.pages_language):
        return _(
            "Before your first task there is a language test of five questions. If you do not "
            "pass, you get no task, and we pay you %(amount)s for your time."
        ) % {"amount": screen_out_pay(posting)}


def screen_out_pay(posting: Posting) -> str:
    campaign = posting.campaign
    return f"{posting.screen_out_pay or campaign.via.screen_out_pay(campaign)} {campaign.currency}"


def rejection(campaign: Campaign, reason: str, shortest: int = 0) -> str:
    """A translation can be shorter than a marketplace allows. The English then follows it."""
    with speaking(campaign.pages_language):
        message = _rejection(reason)
    if len(message.strip()) < shortest:
        with translation.override(None):
            message += f"\n\n{_rejection(reason)}"
    return CONTROL.sub(" ", message)[:LONGEST_MESSAGE]


def _rejection(reason: str) -> str:
    return _(
        "We are sorry, but we could not accept this work. If you think that we made a "
        "mistake, please write to us and we will look at it again. The reason: %(reason)s"
    ) % {"reason": _(reason)}


def bonus(campaign: Campaign, reason: str) -> str:
    with speaking(campaign.pages_language):
        return CONTROL.sub(" ", reason or _("Thank you for your work."))[:LONGEST_MESSAGE]
