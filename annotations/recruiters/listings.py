"""What a marketplace shows to workers on our behalf, in their language."""

import re

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.lib.languages import resolve
from annotations.models import Campaign
from annotations.registry import KINDS
from annotations.reports.installation.page_texts import speaking

CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")
LONGEST_MESSAGE = 1024  # MTurk's limit
TEST_WARNING = gettext_lazy(
    "Before your first task there is a language test of five questions. If you do not pass, you "
    "will be asked to return the study, without pay."
)


def title(campaign: Campaign) -> str:
    """With the language's English name, since that is what workers search for."""
    with speaking(campaign.pages_language):
        return f"{str(KINDS[campaign.kind].title)[:90]} ({resolve(campaign.language).name[:35]})"


def description(campaign: Campaign) -> str:
    with speaking(campaign.pages_language):
        name = resolve(campaign.language).name_in(campaign.pages_language)
        about = _(
            "A short task for language research, for fluent speakers of %(language)s. "
            "It takes about %(minutes)s minutes and works on a phone."
        ) % {"language": name, "minutes": campaign.minutes}
        return f"{about} {TEST_WARNING}" if campaign.options.get("language_test") else about


def rejection(campaign: Campaign, reason: str) -> str:
    """Long enough for Prolific, which wants 100 characters."""
    with speaking(campaign.pages_language):
        message = _(
            "We are sorry, but we could not accept this work. If you think that we made a "
            "mistake, please write to us and we will look at it again. The reason: %(reason)s"
        ) % {"reason": _(reason)}
    return CONTROL.sub(" ", message)[:LONGEST_MESSAGE]


def bonus(campaign: Campaign, reason: str) -> str:
    with speaking(campaign.pages_language):
        return CONTROL.sub(" ", reason or _("Thank you for your work."))[:LONGEST_MESSAGE]
