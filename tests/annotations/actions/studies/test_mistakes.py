"""A study that was made by mistake."""

from decimal import Decimal

import pytest
from django.core.management import CommandError

from annotations.actions import sync
from annotations.actions.installation import locks
from annotations.actions.studies import launching
from annotations.models import Campaign, Study
from tests import builders
from tests.annotations.actions.studies.test_changes import BY, collection, create, launch  # noqa: F401
from tests.annotations.admin.researcher import Researcher, at, said
from tests.annotations.api.conftest import Script

pytestmark = pytest.mark.usefixtures("collection")
IN_RUPEES = ("--currency", "inr", "--reward", 15, "--budget", 900)


@pytest.fixture
def study():
    """Running by itself, with its first campaign open."""
    made = create(name="oops")
    launching.agree(made, agreed=made.budget, **BY)
    return made


def test_its_currency_changes_once_its_unused_campaign_is_closed(study, crowd):
    with pytest.raises(CommandError, match=r"stays in USD.*hi-gif"):
        crowd("study", "change", study, *IN_RUPEES)
    crowd("close_hits", Campaign.objects.get())
    with pytest.raises(CommandError, match="no preset pay in INR"):
        crowd("study", "change", study, "--currency", "INR")
    assert (Study.objects.get().currency, Campaign.objects.get().stage.study) == ("USD", study)

    assert "run the study again" in "".join(crowd("study", "change", study, *IN_RUPEES))
    sync.sync()
    assert not Campaign.objects.filter(state="open").exists()
    crowd("study", "run", study, "--yes")
    campaign = Campaign.objects.get(stage__study=study)
    assert (campaign.state, campaign.currency, campaign.reward) == ("open", "INR", Decimal(15))


def test_a_study_with_work_stays(study, crowd):
    builders.complete(campaign := Campaign.objects.get())
    crowd("close_hits", campaign)
    with pytest.raises(CommandError, match=r"cannot be deleted.*hi-gif"):
        crowd("study", "delete", study)
    owner = Researcher()
    assert "Delete" not in said(owner.open(at("study", study.pk)))
    assert "Currency" not in said(owner.open(at("change-study", study.pk)))
    assert Study.objects.get().stages.filter(campaigns=campaign).exists()


def test_an_unused_study_is_deleted_unless_it_is_launching(study, crowd, collection):  # noqa: F811
    crowd("close_hits", Campaign.objects.get())
    with pytest.MonkeyPatch.context() as patch, locks.held(f"study-{study.pk}"):
        patch.setattr(locks, "_in_database", lambda *_: iter([False]))  # as in another process
        with pytest.raises(CommandError, match="launching"):
            crowd("study", "delete", study)
    crowd("study", "delete", study)
    assert not Study.objects.exists() and collection.scenes().exists()
    launch(create(name="oops"))
    assert Campaign.objects.filter(state="open").exists()


def test_the_browser_and_the_api_do_the_same():
    owner, script = Researcher(name="mira"), Script("owner")
    first, second = create(), create()
    owner.send(at("change-study", first.pk), currency="INR", reward="15", budget="900")
    script.post(f"studies/{second.pk}/change", currency="INR", reward=["15"])
    assert [study.currency for study in Study.objects.all()] == ["INR"] * 2
    assert f"Deleted {first}" in said(owner.send(at("steer-study", first.pk), do="delete"))
    job = script.post(f"studies/{second.pk}/advance", 202, agreed_cost="0")
    script.post(f"studies/{second.pk}/remove")
    assert "deleted" in script.finish(job, "failed") and not Study.objects.exists()
