"""Workers who cannot describe a pivot."""

import pytest

from annotations.actions.campaigns import planning
from annotations.actions.sync import sync
from annotations.models import Assignment, Item, Payment, Sentence
from annotations.recruiters import link
from annotations.reports.installation import integrity
from tests import builders
from tests.pages import form_of, press


@pytest.fixture
def campaign(collection):
    yield builders.publish(collection, "en", pivot="image", limit=5)
    assert integrity.faults(read_media=False) == []


def skip(client, campaign, *rows, reason="unclear"):
    page = client.post(link.personal_url(builders.worker(), campaign), follow=True)
    skips = {f"skip-{n}": reason for n in rows} | {f"text-{n}": "" for n in rows}
    press(client, page, **form_of(page).filled("en") | skips)
    return Assignment.objects.latest("pk")


def test_a_skip_is_paid_and_someone_else_is_asked_until_several_have(client, campaign, crowd):
    first = skip(client, campaign, 2)
    assert (first.state, Payment.objects.get().amount) == ("counted", campaign.reward)
    assert Sentence.objects.filter(origin="worker").count() == 4
    for _ in range(2):
        sync()
    key = first.answers.get(dropped=True).item.scene.key
    assert [item.scene.key for item in Item.objects.filter(task__number=2)] == [key]

    skip(client, campaign, 1, reason="not_shown")
    sync()
    terms = {"lang": "en", "pivot": "image", "limit": 5}
    assert not (builders.open_places(campaign) or planning.plan(campaign.collection, terms).tasks)
    assert f"could not describe: 1, such as {key}" in "".join(crowd("status"))

    crowd("exclude_pivot", key, "--keep")
    sync()
    builders.complete(campaign)
    assert Sentence.objects.filter(origin="worker").count() == 5
    assert "could not describe" not in "".join(crowd("status"))


def test_one_upset_worker_brings_it_to_the_owner(client, admin_client, campaign):
    skip(client, campaign, 1, reason="upsetting")
    sync()
    assert builders.open_places(campaign) == 0
    page = admin_client.get(f"/admin/pivots/{campaign.collection_id}/?view=skipped")
    assert (len(page.context["page"].rows), "is upsetting (1)" in page.text) == (1, True)
    assert "It is upsetting." in admin_client.get("/admin/review/?state=counted").text


def test_past_the_limit_the_work_is_held_and_decides_nothing(client, campaign):
    held = skip(client, campaign, 1, 2, 3)
    assert (held.state, held.flags[0]["signal"]) == ("held", "skips")
    sync()
    assert builders.open_places(campaign) == 0


def test_skips_raise_no_budget(client, collection, crowd):
    campaign = builders.publish(collection, "en", limit=5, reward="0.10", budget="0.10")
    skip(client, campaign, 1)
    sync()
    assert builders.open_places(campaign) == 0
    assert "Skipped pivots cannot be offered" in "".join(crowd("status"))


def test_an_unknown_reason_excuses_nothing(client, campaign):
    assert skip(client, campaign, 1, reason="bored").state == "started"
