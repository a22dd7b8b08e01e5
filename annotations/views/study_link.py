"""A study's one link, which leads to whichever of its campaigns has work."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from annotations.actions.work import offers
from annotations.lib.languages import resolve
from annotations.models import Campaign, Study, Worker
from annotations.recruiters import link
from annotations.views import pages
from annotations.views.visitors import home_url, may_enter

# Refusals that hold for one campaign, and not for the worker.
PASSING = ("no_work", "closed", "paused", "had_enough")


@require_safe
def enter(request: HttpRequest, code: str) -> HttpResponse:
    """`?lang=` chooses among the languages in which it hires."""
    study = Study.objects.filter(code=code).first()
    if study is None:
        return pages.notice("bad_link")
    campaigns = list(link.campaigns().filter(stage__study=study).order_by("pk"))
    languages = list(dict.fromkeys([*study.languages, *(each.language for each in campaigns)]))
    language = request.GET.get("lang", "") if len(languages) > 1 else languages[0]
    if language not in (*languages, study.collection.language):
        return pages.page("work/languages.html", "", languages=map(resolve, languages))
    if not (theirs := [each for each in campaigns if each.language == language]):
        return pages.notice("no_work", language)
    # Even with no work for a newcomer, its page lets those who have worked here go on.
    best = min(theirs, key=lambda each: (bool(offers.refusal(each, None)), not each.open_link))
    return pages.see_other(reverse("open-link", args=[best.code]))


def turn_away(
    refusal: str, campaign: Campaign, visitor: Worker | None, **context: object
) -> HttpResponse:
    """On to other work in the campaign's study, or else the reason why there is none."""
    if campaign.stage and refusal in PASSING:
        others = link.campaigns().filter(
            stage__study=campaign.stage.study_id, language=campaign.language
        )
        for other in others.exclude(pk=campaign.pk).order_by("pk"):
            if campaign.is_spoken and not other.is_spoken:  # They may not be able to read it.
                continue
            if visitor is None and other.open_link and not offers.refusal(other, None):
                return pages.see_other(reverse("open-link", args=[other.code]))
            if visitor and may_enter(visitor, other) and not offers.refusal(other, visitor.person):
                if "payee" in context:  # My work reads it back, and offers the other campaign.
                    return pages.see_other(f"{home_url(visitor)}?stay")
                return pages.see_other(reverse("welcome", args=[link.token(visitor), other.code]))
        if refusal == "closed":  # The study has not ended just because this campaign has.
            refusal = "no_work"
    return pages.notice(refusal, campaign.pages_language, **context)
