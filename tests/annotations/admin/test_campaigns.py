from decimal import Decimal

import pytest

from annotations.actions.campaigns import planning
from annotations.actions.campaigns.terms import values_of
from annotations.actions.work import leases
from annotations.admin.campaigns import form as campaign_form
from annotations.models import Answer, Campaign, Control, Event, Payment, Task
from annotations.registry import KINDS
from tests import builders, raters
from tests.annotations.admin.researcher import at, here, said


def test_a_pilot_and_the_rest_are_one_campaign(owner, tmp_path):
    collection = builders.collection(tmp_path / "gifs", size=30)
    draft = owner.send(at("new-campaign"), collection=collection.pk, lang="Tamil", mismatch="on")
    assert "Launch a pilot for 0.48 USD" in said(draft)
    assert "Launch all for 0.72 USD" in said(draft)
    assert "1.20 USD at 6 minutes" in said(draft)
    assert "Published 4 tasks" in said(owner.send(here(draft), do="pilot"))
    form = owner.open(at("new-campaign"), extend=Campaign.objects.get().pk).context["form"]
    rest = owner.send(at("new-campaign"), **filled(form))
    assert "Published 2 tasks" in said(owner.send(here(rest), do="launch"))
    assert "Nothing to publish" in said(owner.send(here(rest), do="launch"))
    assert Campaign.objects.get().tasks.count() == 6
    assert {e.actor for e in Event.objects.filter(action="campaign.published")} == {"the-owner"}


def test_a_budget_that_covers_only_the_pilot_allows_the_pilot(owner, tmp_path):
    collection = builders.collection(tmp_path / "gifs", size=30)
    draft = owner.send(at("new-campaign"), collection=collection.pk, lang="ta", budget="0.50")
    assert "Launch a pilot for 0.48 USD" in said(draft)
    assert "Launch all" not in said(draft)
    owner.send(here(draft), do="pilot")
    assert Campaign.objects.get().budget == Decimal("0.50")


def filled(form):
    return {f.name: f.value() for f in form if f.value() is not None and f.value() is not False}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_can_be_extended_and_tried_without_a_trace(owner, collection, tmp_path, kind):
    campaign = raters.study(kind, collection, tmp_path, ignore_signals="speed", reward="0.30")
    form = campaign_form.CampaignForm(initial=values_of(campaign))
    draft = owner.send(at("new-campaign"), **filled(form) | {"redundancy": 5})
    assert f"Add to {campaign}" in said(draft)
    if "Prepare it" in said(draft):
        draft = owner.send(here(draft), do="prepare")
    tables = (Campaign, Task, Control, Answer, Event)
    before = [table.objects.count() for table in tables]
    trial = here(draft) + "task/"
    form = owner.open(trial).context["form"]
    assert 'role="alert"' in owner.send(trial).text
    answers = {
        f"{name}-{row.number}": value
        for row in form.rows
        for name, value in raters.honest(kind, row.slot).items()
    }
    assert "nothing was stored" in owner.send(trial, **answers).text
    assert [table.objects.count() for table in tables] == before


@pytest.mark.parametrize(
    "terms",
    [
        {"position": "both"},
        {"position": "none"},
        {"pivot": "image", "position": "first", "language_test": True, "access": "personal"},
        {
            "review": "10%",
            "pages_in": "en",
            "scripts": "Deva,Latn",
            "ask": ["age", "Où? | A, B | C"],
        },
        {"via": "mturk", "min_approval": 80},
        {"via": "prolific", "reward": "2", "fee_percent": "10", "any_language": True},
    ],
)
def test_extending_keeps_every_term(collection, settings, terms):
    settings.PUBLIC_URL = "https://example.org"
    campaign = planning.plan(collection, {"lang": "hi", **terms}).campaign
    campaign.save()
    shown = campaign_form.CampaignForm(initial=values_of(campaign))
    form = campaign_form.CampaignForm(data=filled(shown))
    assert form.is_valid(), form.errors
    assert planning.plan(collection, campaign_form.given(form.cleaned_data)).campaign == campaign


def test_a_refused_form_keeps_what_was_typed(owner, collection):
    page = owner.send(
        at("new-campaign"), collection=collection.pk, lang="hi", currency="CHF", consent="Agreed?"
    )
    assert "no preset pay in CHF. Give “Reward”." in said(page)
    assert b'id="id_reward_error"' in page.content
    assert "Agreed?" in said(page)


def test_steering_a_campaign(owner, collection):
    campaign = builders.publish(collection)
    builders.age(work := leases.take(campaign, builders.worker("Asha")), minutes=12)
    assert "Asha in hi-gif" in said(owner.open(at("index")))
    builders.submit(work)
    assert "0.60 USD at the median 12 min" in said(owner.open(at("campaign", campaign.pk)))
    change = at("change-campaign", campaign.pk)
    assert "Give a budget of at least" in said(owner.send(change, budget="0.01"))
    assert "so nobody can start" in said(owner.send(change, budget="0.12"))
    owner.send(change, budget="9")
    due = owner.open(at("lift", campaign.pk), hourly="3").context["due"]
    owner.send(at("lift", campaign.pk), hourly="3", agreed=due["cost"])
    assert Payment.objects.get(kind="bonus").amount == Decimal(due["cost"]) > Decimal("0.47")
    owner.send(change, signals="1", heed="speed")
    for state in ("paused", "open", "closed"):
        owner.send(change, state=state)
        campaign.refresh_from_db()
        assert campaign.state == state
    assert campaign.options["signals"] == ["speed"]
    assert "up to date" in said(owner.send(at("sync")))
