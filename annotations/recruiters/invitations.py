"""Personal links on paper."""

from collections.abc import Iterable

from django.template.loader import render_to_string

from annotations.lib.errors import Refused
from annotations.models import Campaign, Worker
from annotations.recruiters import link
from annotations.reports.installation.page_texts import speaking

NAME = "invitations.html"


def sheet(workers: Iterable[Worker], campaign: Campaign | None = None) -> list[bytes]:
    """One page to print and cut up. It is HTML, since a browser can set every script."""
    import segno

    running = link.campaigns().order_by("pk")
    pages_in = {each.language: each.pages_language for each in running}
    cards = []
    for worker in workers:
        url = link.personal_url(worker, campaign)
        language = pages_in.get(worker.language, worker.language)
        code = segno.make(url, error="m", micro=False).svg_inline(omitsize=True)
        with speaking(campaign.pages_language if campaign else language or "en"):
            card = {"worker": worker, "url": url, "code": code}
            cards.append(render_to_string("work/invitation.html", card))
    context = {"cards": cards, "advice": link.sharing_advice()}
    return [render_to_string("dashboard/invitations.html", context).encode()]


def chosen(workers: Iterable[int] = (), campaign: str = "") -> list[bytes]:
    """The sheet for the values of forms.workers.Cards."""
    opens = Campaign.objects.named(campaign) if campaign else None
    if opens and not opens.via.has_links:
        raise Refused(f"{opens} takes its workers from {opens.recruiter}.", field="campaign")
    invited = Worker.objects.filter(invited=True, erased_at=None).order_by("pk").in_bulk()
    if unknown := set(workers) - set(invited):
        raise Refused(f"w{min(unknown)} is not an invited worker.", field="workers")
    if not invited:
        raise Refused("Nobody has been invited yet.", next="invite_workers")
    return sheet([invited[pk] for pk in workers or invited], opens)
