"""What a study does between its start and its report. tests/browser/ runs each plan to the end."""

import json
from decimal import Decimal

import pytest
from django.core.management import CommandError

from annotations.actions import sync
from annotations.actions.campaigns import publishing
from annotations.actions.content import selection
from annotations.actions.money import bonuses
from annotations.actions.studies import launching, survey
from annotations.actions.work import review
from annotations.lib.errors import Refused
from annotations.models import Campaign, Study
from annotations.recruiters import link
from tests import builders, pages
from tests.annotations.api.conftest import Script

PAPER = ("--plan", "gif-paper", "--lang", "hi")


@pytest.fixture
def study(crowd, collection):
    """Runs `crowd study ACTION paper …`."""

    def run(action, *words):
        return "".join(crowd("study", action, "paper", *words))

    return run


def stages(study):
    return {stage["name"]: stage for stage in json.loads(study("show", "--json"))["stages"]}


def states(study, *names):
    found = stages(study)
    return [found[name]["state"] for name in names]


def test_a_stage_waits_for_what_it_needs_and_says_so(study):
    said = study("create", *PAPER, "--top", 6, "--hold-out", 4)
    assert "estimate 11.88; budget 14.85 USD" in said
    with pytest.raises(CommandError, match=r"hi-gifs is waiting.* Waits for: Select the pivots"):
        study("advance", "hi-gifs", "--yes")
    assert "Selected 6 of 10" in study("advance")
    study("advance", "--yes")
    assert "estimate 11.88" in study("show")
    work = builders.fill(Campaign.objects.get(name="hi-gif"))
    builders.fill(Campaign.objects.get(name="hi-image"))
    builders.complete(Campaign.objects.get(name="en-image"))
    assert states(study, "hi-gifs", "en-frames", "hi-translate", "hi-rate") == [
        *("done", "running", "waiting", "waiting")
    ]
    assert stages(study)["hi-rate"]["notes"] == [
        "Waits for: Describe their middle frames (English)."
    ]
    review.hold(work[0], [])
    assert stages(study)["hi-gifs"]["notes"] == ["Review 1 task of hi-gif."]
    assert "Hindi sentences: 7 counted, 5 waiting for review" in study("show")
    assert "not the final report" in study("report")


def test_sync_launches_within_the_budget_and_never_reopens_what_was_closed(study, collection):
    study("create", *PAPER, "--top", 5, "--hold-out", 2, "--budget", "6.50")
    with pytest.raises(CommandError, match=r"estimate of 6\.60 USD is over the budget"):
        study("run", "--yes")
    study("change", "--budget", "2")
    study("advance")
    with pytest.raises(CommandError, match=r"cost 2\.64 USD, and 2\.00 of the budget"):
        study("advance", "--yes")
    study("change", "--budget", "6.60")
    study("run", "--yes")
    gifs, frames, english, _ = Campaign.objects.order_by("pk")
    publishing.change(gifs, actor="test", state="closed")
    review.leave_out(builders.complete(english), actor="test", reason="Paid, and asked again")
    builders.fill(english)
    assert sync.sync()["stages launched"] == 0
    found = stages(study)
    assert "Launch the rest" in found["hi-gifs"]["notes"][0]
    assert "budget is 0.72 USD short" in found["en-frame-study"]["notes"][0]
    with pytest.raises(Refused, match=r"budget of the study paper is .* short"):
        publishing.change(frames, actor="test", budget=Decimal(5))
    with pytest.raises(CommandError, match=r"hold 2\.40 USD"):
        study("change", "--budget", "2")
    study("change", "--budget", "7.32")
    assert sync.sync()["stages launched"] == 1
    assert sum(Campaign.objects.values_list("budget", flat=True)) == Decimal("7.32")
    study("change", "--budget", "9")
    work = builders.complete(frames)
    bonuses.pay(frames, actor="test", worker=work.worker, amount=Decimal("1.50"), reason="Thanks")
    assert sum(Campaign.objects.values_list("budget", flat=True)) == 9


def test_sync_plans_only_when_something_has_moved(study, monkeypatch):
    study("create", *PAPER)
    study("run", "--yes")
    worker = builders.worker()
    sync.sync()
    builders.complete(Campaign.objects.get(name="hi-gif"), worker)
    monkeypatch.delattr(survey, "of")
    assert not launching.advance_all()


def test_an_adopted_pilot_goes_on_at_its_pay_and_keeps_its_cap(study, collection):
    selection.select(collection, top=8, hold_out=2)
    pilot = builders.publish(collection, limit=5, reward="25", currency="INR", budget="30")
    study("create", *PAPER, "--currency", "INR", "--reward", "10,en=40")
    study("change_stage", "hi-gifs", "--limit", 5)
    assert "still being answered in hi-gif" in stages(study)["hi-gifs"]["notes"][0]
    assert "Run study adopt paper hi-gif" in study("show")
    study("adopt", pilot)
    with pytest.raises(CommandError, match=r"costs 50.00 INR, over the budget of 30.00"):
        study("advance", "hi-gifs", "--yes")
    publishing.change(pilot, actor="test", budget=Decimal(60))
    study("advance", "hi-gifs", "--yes")
    sync.sync()
    assert Campaign.objects.values_list("name", "budget").get() == ("hi-gif", 60)
    assert pilot.tasks.count() == 2


def test_one_link_leads_on_through_new_terms_and_stages(study, client):
    study("create", *PAPER, "--top", 6, "--hold-out", 0, "--ignore-signals", "all")
    url = Study.objects.get().url
    assert 'data-notice="no_work"' in client.get(url).text
    study("advance")
    study("advance", "hi-gifs", "--limit", 5, "--yes")
    old = client.get(url).url
    assert "Closed hi-gif." in study("change", "--reward", "hi=0.20")
    assert 'data-notice="no_work"' in client.get(old).text  # not "This study has ended"
    study("advance", "hi-gifs", "--limit", 5, "--yes")
    study("advance", "hi-frames", "--yes")
    receipt = pages.answer(client, pages.press(client, client.get(old, follow=True)))
    work = Campaign.objects.get(name="hi-gif-2").assignments.get()
    assert work.payments.get().amount == Decimal("0.20")
    frames = Campaign.objects.get(name="hi-image")
    onward = pages.press(client, receipt).request["PATH_INFO"]
    assert link.personal_url(work.worker, frames).endswith(onward)
    study("advance", "en-frames", "--yes")
    assert "?lang=hi" in client.get(url).text
    assert client.get(url, {"lang": "hi"}).url == f"/c/{frames.code}/"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--lang", "mr"], "Marathi has no preset pay in USD. Give --reward"),
        (["--reward", "15"], "--currency INR or --currency USD"),
        (["--reward", "0,5"], "one amount a language"),
        (["--reward", "ta=1"], "hires nobody for Tamil"),
        (["--lang", "en"], "paired with English"),
        (["--review", "some"], "Say what a person reads"),
        (["--top", "11"], "10 usable pivots"),
        (["--systems", "a,b"], "does not apply to this plan"),
        (["--plan", "compare-systems"], "needs two systems"),
    ],
)
def test_a_study_that_cannot_run_is_refused_and_not_stored(study, words, message):
    with pytest.raises(CommandError, match=message):
        study("create", *PAPER, *words)
    assert not Study.objects.exists()


def test_pivots_that_were_published_unselected_are_not_held_out(study, collection):
    builders.publish(collection)
    with pytest.raises(CommandError, match="10 are published as training data"):
        study("create", *PAPER, "--hold-out", 2)
    assert "translate" not in study("create", *PAPER)


def test_pictures_and_clips_are_both_described_as_they_are(study, collection):
    collection.pivots.filter(key__lt="g003").update(type="image")
    study("create", "--plan", "own-pictures", "--lang", "hi")
    study("advance")
    assert stages(study)["hi-describe"]["tasks"] == 2  # 3 pictures, and 5 clips with no frames


def test_the_api_lays_out_steers_and_reports(collection):
    owner = Script("owner")
    made = owner.post("studies", 201, plan="gif-paper", lang=["Hindi"], reward=["hi=0.20"], top=5)
    at = f"studies/{made['id']}"
    owner.run(f"{at}/advance", agreed_cost="0")
    cheap = owner.post(f"{at}/advance", 202, stage="hi-gifs", agreed_cost="0.12")
    assert "now costs 0.20 USD" in owner.finish(cheap, "failed")
    owner.post(f"{at}/change-stage", stage="hi-gifs", redundancy=2)
    owner.post(f"{at}/change-stage", 400, stage="hi-gifs", mismatch=True)
    owner.post(f"{at}/skip", stage="en-frames")
    owner.run(f"{at}/run", agreed_cost=made["budget"])
    found = {stage["name"]: stage for stage in owner.get(f"{at}/progress")["stages"]}
    assert (found["hi-gifs"]["estimate"], found["en-frames"]["state"]) == ("0.40", "skipped")
    assert owner.get(f"{at}/report")["finished"] is False
