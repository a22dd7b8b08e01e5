import pytest
from django.core.management import CommandError

from annotations.actions.quality import spot_checks
from annotations.actions.work import review
from annotations.models import Assignment, Campaign, Payment, Sentence
from annotations.recruiters import link
from tests import builders

QUIET = {"per_task": 1, "ignore_signals": "all"}


def test_read_work_waits_as_its_page_says_and_is_then_paid(client, collection, crowd):
    campaign, worker = builders.publish(collection, "en", review="all", **QUIET), builders.worker()
    assert "after 7 days" in client.get(link.personal_url(worker, campaign)).text
    read, forgotten = builders.complete(campaign, worker), builders.complete(campaign, worker)
    assert not Sentence.objects.usable().filter(origin="worker").exists()
    assert "Being checked" in client.get(link.personal_url(worker)).text
    review.approve(read, actor="test")
    builders.age(forgotten, days=7)
    review.pay_held()
    assert Payment.objects.filter(state="owed").count() == 2
    assert Sentence.objects.usable().filter(origin="worker").count() == 1
    with pytest.raises(CommandError, match="first:3"):
        crowd("change_campaign", campaign, "--review", "0%")
    crowd("change_campaign", campaign, "--review", "flagged")
    assert builders.complete(Campaign.objects.get(), worker).state == "counted"


def test_first_tasks_are_each_workers_own_and_a_rejected_one_is_made_up_for(collection):
    campaign, asha = builders.publish(collection, review="first:2", **QUIET), builders.worker()
    work = [builders.complete(campaign, asha) for _ in range(2)]
    review.reject(work[0], actor="test", reason="This is not Bhojpuri.")
    work += [builders.complete(campaign, who) for who in (asha, asha, builders.worker())]
    assert [each.state for each in work] == ["excluded", "held", "held", "counted", "held"]


def test_a_sample_is_about_its_share():
    campaign = Campaign(options={"review": "10%"})
    work = [Assignment(campaign=campaign, task_id=n, worker_id=n % 7) for n in range(2000)]
    assert 160 < sum(bool(spot_checks.reason(each)) for each in work) < 240
