"""A page says only what happened, and promises only what will."""

import re
from decimal import Decimal

import pytest
from django.core.management import CommandError

from annotations.actions.campaigns import publishing
from annotations.actions.sync import sync
from annotations.actions.work import review, workers
from annotations.models import Answer, Assignment, Campaign, Payment, Worker
from annotations.recruiters import link
from tests import builders
from tests.builders import age, complete
from tests.pages import answer, form_of, press

SAVED = "Your answers are saved."


@pytest.fixture
def campaign(collection):
    """One place."""
    return builders.publish(collection, "en", pivot="image", limit=5)


@pytest.fixture
def who(db):
    return builders.worker()


@pytest.fixture
def task(client, campaign, who):
    """A page that its worker has begun to fill in."""
    page = client.post(link.personal_url(who, campaign), follow=True)
    client.post(address(page) + "touch/")
    return page


def address(page):
    return page.request["PATH_INFO"]


def promise(page):
    return re.search(r'data-promise="(\w+)"', page.text)[1]


def test_saved_is_said_only_of_the_answers_just_sent(client, task):
    assert SAVED in answer(client, task, "en").text
    kept = [answer.value["text"] for answer in Answer.objects.order_by("position")]
    typed = form_of(task).filled("en")
    for different in typed, typed | {"text-1": "<b>No"}:
        refusal = press(client, task, **different)
        assert (refusal.status_code, SAVED in refusal.text) == (409, False)
        assert typed["text-2"] in refusal.text
        assert "<b>No" not in refusal.text
    later = client.get(address(task))
    assert SAVED not in later.text
    assert later.context["sent"] == kept


def test_a_page_of_another_task_is_not_stored_under_this_one(client, task):
    assert press(client, task, **form_of(task).filled("en") | {"task": "0"}).status_code == 409
    assert not Answer.objects.exists()


@pytest.mark.parametrize("lost", ["task", "worker"])
def test_answers_to_what_a_restore_has_lost_are_refused_and_given_back(client, task, who, lost):
    typed = form_of(task).filled("en")
    if lost == "task":
        Assignment.objects.update(worker=builders.worker())
    else:
        Worker.objects.update(code="another")
    page = press(client, task, **typed)
    assert "were not saved" in page.text and typed["text-1"] in page.text
    assert (f'href="/w/{link.token(who)}/"' in page.text) == (lost == "task")


def test_the_deadline_is_shown_in_the_workers_time_zone(client, collection, who):
    page = client.post(link.personal_url(who, builders.publish(collection, "hi")), follow=True)
    deadline = Assignment.objects.get().deadline
    minutes = (deadline.hour * 60 + deadline.minute + 330) % 1440
    minute = deadline.replace(second=0, microsecond=0)
    assert f'datetime="{minute.isoformat()}">{minutes // 60:02}:{minutes % 60:02} (' in page.text


@pytest.mark.parametrize("synced", [False, True])
@pytest.mark.parametrize(
    ("minutes", "refilled", "said", "paid"),
    [
        (10, False, "kept", True),
        (31, False, "late", True),
        (31, True, "late", True),
        (91, False, "renewable", True),
        (91, True, "gone", False),
    ],
)
def test_a_late_page_says_whether_it_will_be_paid(
    client, campaign, task, minutes, refilled, said, paid, synced
):
    late = Assignment.objects.get()
    age(late, minutes=minutes)
    if synced:
        sync()
    if refilled:
        complete(campaign)
    page = client.get(address(task))
    assert promise(page) == said
    assert ("You earned" in answer(client, page, "en").text) == late.payments.exists() == paid
    assert late.answers.count() == 5


def test_more_time_is_a_promise_too(client, campaign, task):
    age(Assignment.objects.get(), days=1)
    sync()
    assert promise(client.post(address(task) + "touch/", {"page": ""}, follow=True)) == "kept"
    age(Assignment.objects.get(), minutes=10)
    assert client.get(f"/c/{campaign.code}/").context["notice"] == "no_work"


@pytest.mark.parametrize("minutes", [10, 31, 600])
def test_every_link_leads_back_to_the_unfinished_task(client, collection, who, minutes):
    campaign = builders.publish(collection, "en", pivot="image", per_task=2)
    task = address(client.post(own := link.personal_url(who, campaign), follow=True))
    age(Assignment.objects.get(), minutes=minutes)
    sync()
    assert f'href="{task}"' in client.get(link.personal_url(who)).text
    assert client.get(own).url == client.post(own).url == task


def test_a_task_in_another_language_is_explained_and_can_be_left(client, collection, who, task):
    page = client.post(link.personal_url(who, builders.publish(collection, "ta")))
    assert (page.context["notice"], page.context["held_url"]) == ("busy", address(task))
    assert press(client, page, leave="").context["campaign"].language == "ta"


def test_a_full_campaign_says_so_before_its_instructions(client, campaign, who):
    complete(campaign)
    for url in f"/c/{campaign.code}/", link.personal_url(who, campaign):
        assert client.get(url).context["notice"] == "no_work"


@pytest.mark.parametrize("state", ["open", "paused", "closed"])
def test_my_work_is_reached_from_a_campaign_with_no_work(client, campaign, who, state):
    complete(campaign, who)
    publishing.set_state(campaign, Campaign.State(state), actor="test")
    page = client.get(link.personal_url(who, campaign))
    assert page.context["notice"] in (state, "no_work")
    assert f'href="/w/{link.token(who)}/"' in page.text


def test_my_work_lists_every_task_with_its_state_pay_and_reason(client, collection, who):
    campaign = builders.publish(collection, "en", pivot="image", per_task=1, reward="0.10")
    rejected, paid, _ = (complete(campaign, who) for _ in range(3))
    review.reject(rejected, actor="test", reason="100% <i>copied</i>")
    Payment.objects.filter(assignment=paid).update(state="confirmed")
    client.post(link.personal_url(who, campaign))
    home = client.get(link.personal_url(who))
    assert [task["outcome"][:2] for task in home.context["tasks"]] == [
        ("unanswered", 0),
        ("earned", Decimal("0.10")),
        ("paid", Decimal("0.10")),
        ("refused", 0),
    ]
    assert "100% &lt;i&gt;copied" in home.text


def test_a_worker_reads_why_paid_work_was_rejected_but_not_the_owners_notes(
    client, collection, who
):
    campaign = builders.publish(collection, "en", pivot="image", per_task=1)
    rejected, excluded, _ = (complete(campaign, who) for _ in range(3))
    Payment.objects.update(state="confirmed")
    review.reject(rejected, actor="test", reason="Copied.")
    review.exclude(excluded, actor="test", reason="Perhaps a bot")
    workers.block(who, actor="test", reason="Surely a bot", exclude_work=True)
    home = client.get(link.personal_url(who))
    assert [task["outcome"].reason for task in home.context["tasks"]] == ["", "", "Copied."]


def test_my_work_opens_from_a_new_workers_welcome_page(client, campaign, who):
    welcome = client.get(link.personal_url(who), follow=True)
    home = client.get(re.search(r'href="([^"]+)">My work', welcome.text)[1])
    assert "asha@okaxis" in press(client, home, payee="asha@okaxis").text


def test_my_work_offers_only_what_can_be_started_each_under_its_own_title(client, collection, who):
    complete(builders.publish(collection, "ta", limit=5, redundancy=2), who)
    offered = [builders.publish(collection, "hi", pivot=pivot) for pivot in ("gif", "image")]
    home = client.get(link.personal_url(who))
    assert [offer["campaign"] for offer in home.context["offers"]] == offered
    assert len(set(re.findall(r'class="card offer".*\n *<b>(.*)</b>', home.text))) == 2


def test_excluding_rejected_work_is_refused_and_not_called_done(crowd, campaign):
    review.reject(done := complete(campaign), actor="test", reason="Copied.")
    with pytest.raises(CommandError, match="Overturn it to pay"):
        crowd("review_work", campaign, "--exclude", done.pk)
