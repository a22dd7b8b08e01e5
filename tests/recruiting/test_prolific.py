import json

import pytest
from django.core.management import CommandError
from django.test import Client

from annotations.actions.work import review, transitions, workers
from annotations.models import Assignment, Campaign, Worker
from annotations.recruiters import listings
from annotations.recruiters.prolific import filters
from tests.fakes.prolific_market import PROJECT, WORKSPACE
from tests.fakes.prolific_rules import FILTERS
from tests.recruiting.drivers import Turn

PUBLISH = ["publish_hits", "--lang", "ta", "--via", "prolific", "--yes", "--reward", "0.90"]


def test_a_draft_has_filters_by_label_a_code_and_repeat_participation(prolific, crowd, settings):
    settings.PROLIFIC_PROJECT = PROJECT
    out, _ = crowd(*PUBLISH, "--json")
    study = prolific.study
    assert (json.loads(out)["cost"], study["status"]) == (2.58, "UNPUBLISHED")
    assert json.loads(out)["url"].endswith(study["id"])
    chosen = [rule.get("selected_values") for rule in study["filters"]]
    assert chosen == [["3"], ["2"], None, [*prolific.market.groups]]
    assert (study["reward"], study["total_available_places"], study["project"]) == (90, 2, PROJECT)
    assert study["submissions_config"] == {"max_submissions_per_participant": 2}


@pytest.mark.parametrize(
    ("flags", "state", "message"),
    [
        (["--reward", "0.12"], {}, r"1\.20 an hour.*--reward 0\.80 meets it"),
        (["--currency", "INR"], {}, "GBP or USD"),
        ([], {"currency": "GBP"}, "--currency GBP"),
        (["--live"], {"balances": {WORKSPACE: 200}}, r"holds 2\.00"),
        (["--fee-percent", "33.3"], {}, "--fee-percent 43"),
        (["--lang", "mr"], {}, "speakers of Marathi.*both --any-language and --language-test"),
        (["--country", "LK"], {}, "no country LK"),
        (["--lease-minutes", "1440"], {}, "at most 1,439 minutes.*--lease-minutes"),
    ],
)
def test_terms_that_prolific_cannot_meet_change_nothing(prolific, crowd, flags, state, message):
    vars(prolific.market).update(state)
    with pytest.raises(CommandError, match=message):
        crowd(*PUBLISH, *flags)
    assert not Campaign.objects.exists() and not prolific.market.studies


def test_funds_are_checked_in_the_workspace_that_will_pay(prolific, crowd, settings):
    rich, project = "c" * 24, "d" * 24
    prolific.market.balances = {f"{n:024}": 9000 for n in range(20)} | {WORKSPACE: 200, rich: 9000}
    prolific.market.projects[project] = rich
    with pytest.raises(CommandError, match=r"holds 2\.00\. Set PROLIFIC_PROJECT"):
        crowd(*PUBLISH, "--live")
    crowd(*PUBLISH)
    with pytest.raises(CommandError, match=r"holds 2\.00\. Add funds"):
        crowd(*PUBLISH, "--live")
    assert not Campaign.objects.filter(live=True).exists()
    settings.PROLIFIC_PROJECT = project
    crowd(*PUBLISH, "--live")
    [study] = prolific.market.studies.values()
    assert (study["status"], study["project"]) == ("ACTIVE", project)


def test_an_empty_workspace_does_not_hold_up_a_draft_in_another(prolific, crowd):
    prolific.market.balances["c" * 24] = 0
    crowd(*PUBLISH)
    crowd(*PUBLISH, "--live")
    assert prolific.study["status"] == "ACTIVE"


def test_bengali_is_published_with_its_filter(prolific):
    prolific.publish(lang="bn", country="BD")
    rules = [rule for rule in prolific.study["filters"] if rule["filter_id"] in FILTERS]
    chosen = [FILTERS[rule["filter_id"]][key] for rule in rules for key in rule["selected_values"]]
    assert chosen == ["Bengali", "Bangladesh"]


def test_languages_and_countries_are_found_by_any_of_their_names():
    languages, countries = FILTERS.values()
    for tag, labels in {
        "fa": "Farsi",
        "fa-AF": "Dari",
        "lo": "Laotian",
        "fil": "Tagalog-Filipino",
        "nb": "Norwegian",
        "gd": "Gaelic",
        "ak": "Twi",
        "hak": "Hakka",
        "zh-Hant": "Chinese Mandarin",
        "pt-BR": "Portuguese",
        "sr-Latn": "Serbian",
        "ms": "Malay",
        "id": "",
    }.items():
        assert [languages[key] for key in filters.languages(languages, tag)] == labels.split()
    for code, label in {
        "TR": "Turkey",
        "CZ": "Czech Republic",
        "KR": "Korea",
        "NE": "Niger",
        "TZ": "Tanzania, United Republic of",
        "CI": "Cote d'Ivoire",
        "CG": "Congo",
    }.items():
        assert [countries[key] for key in filters.countries(countries, code)] == [label]


def test_a_quota_samples_participant_works_and_gets_a_bonus(prolific, crowd):
    prolific.market.quotas = True
    campaign = prolific.publish()
    turn = prolific.complete()
    prolific.sync()
    crowd("pay_bonus", campaign, "--worker", turn.worker, "--amount", 1, "--yes")
    assert prolific.received(turn) == 2


def test_whoever_has_done_every_task_takes_no_place_until_there_are_more(prolific):
    prolific.publish(limit=1, redundancy=2)
    worker = prolific.complete().worker
    assert (prolific.accept(worker), prolific.free_places()) == (None, 1)
    prolific.study["submissions_config"]["max_concurrent_submissions"] = 9
    prolific.publish(limit=2, redundancy=2)
    assert prolific.start(worker).form.boxes
    assert prolific.study["submissions_config"]["max_concurrent_submissions"] == 9


def test_whoever_has_all_that_is_left_takes_no_place_until_there_is_more(prolific):
    prolific.publish(limit=2, redundancy=2)
    prolific.complete()
    prolific.complete()
    last = prolific.start()
    prolific.sync()
    prolific.hand_in(last.answer())
    assert (prolific.accept(last.worker), prolific.free_places()) == (None, 1)
    prolific.publish(limit=3, redundancy=2)
    assert prolific.start(last.worker).form.boxes


def test_whoever_returns_their_last_task_can_take_it_again(prolific):
    prolific.publish(limit=1)
    turn = prolific.start()
    prolific.sync()
    prolific.give_up(turn)
    prolific.sync()
    assert prolific.start(turn.worker).form.boxes


def test_a_blocked_worker_takes_no_place_in_this_study_or_the_next(prolific):
    prolific.publish()
    turn = prolific.complete()
    workers.block(prolific.assignment(turn).worker, actor="test")
    prolific.sync()
    assert prolific.accept(turn.worker) is None
    prolific.publish(limit=3, reward="2.00")
    assert (prolific.accept(turn.worker), prolific.free_places()) == (None, 1)


@pytest.mark.parametrize("why", ["several workspaces", "a deleted group"])
def test_with_no_group_they_are_sent_back_on_the_first_page(prolific, why):
    if why == "several workspaces":
        prolific.market.balances["c" * 24] = 9000
    prolific.publish(limit=2, redundancy=2)
    prolific.market.groups.clear()
    first, _ = prolific.complete(), prolific.complete()
    prolific.sync()
    prolific.complete()
    prolific.complete()
    review.exclude(prolific.assignment(first), actor="test", reason="Not usable.")
    prolific.sync()
    again = prolific.accept(first.worker)
    assert (again.open(again.url).notice, prolific.problems()) == ("no_work", "")


def test_so_is_whoever_has_had_their_share_and_a_newcomer_to_no_work(prolific):
    prolific.publish(max_per_worker=1)
    prolific.give_up(first := prolific.start().answer())
    again = prolific.accept(first.worker)
    assert again.open(again.url).notice == "had_enough"
    newcomer = prolific.accept(prolific.new_worker())
    prolific.sync()
    transitions.withdraw(prolific.campaign.tasks.all())
    assert newcomer.open(newcomer.url).notice == "no_work"


def test_a_translated_rejection_is_made_long_enough(prolific, holding, own_translations):
    (own_translations / "ta").mkdir(parents=True)
    english = (
        "We are sorry, but we could not accept this work. If you think that we made a mistake, "
        "please write to us and we will look at it again. The reason: %(reason)s"
    )
    text = f'#, python-format\nmsgid "{english}"\nmsgstr "இல்லை: %(reason)s"\n'
    (own_translations / "ta" / "work.po").write_text(text)
    campaign = prolific.publish(limit=1)
    assert listings.rejection(campaign, "No.") == "இல்லை: No."
    turn = prolific.complete()
    prolific.sync()
    review.reject(prolific.assignment(turn), actor="test", reason="No.")
    prolific.sync()
    assert prolific.status(turn) == "rejected"


@pytest.mark.parametrize("token", ["", "wrong-secret", "two\nlines"])
def test_a_bad_token_is_named_but_not_shown(prolific, crowd, settings, token):
    settings.PROLIFIC_TOKEN = token
    with pytest.raises(CommandError, match="PROLIFIC_TOKEN") as refusal:
        crowd(*PUBLISH)
    assert not token or token not in str(refusal.value)


@pytest.mark.parametrize("name", [[], ["--name", "pilot"]])
def test_publishing_a_draft_again_live_publishes_that_study(prolific, crowd, name):
    crowd(*PUBLISH, *name)
    prolific.study["description"] = "Edited on Prolific's site."
    crowd(*PUBLISH, *name, "--live", "--reward", "1.20", "--limit", 5)
    [study] = prolific.market.studies.values()
    assert (study["status"], study["reward"], study["total_available_places"]) == ("ACTIVE", 120, 1)
    assert study["description"].startswith("Edited")
    prolific.campaign = Campaign.objects.get(state="open", name=name[1] if name else "ta-gif")
    turn = prolific.complete()
    prolific.sync()
    assert prolific.status(turn) == "approved"
    assert Campaign.objects.get(state="closed").committed == 0


def test_a_draft_published_on_prolifics_site_makes_its_campaign_live(prolific):
    campaign = prolific.publish(live=False)
    prolific.market.move(prolific.study, "PUBLISH")
    turn = prolific.complete()
    prolific.sync()
    assert campaign.live and prolific.received(turn) == 1


def test_a_drafts_preview_shows_a_task_and_stores_nothing(prolific):
    prolific.publish(live=False)
    url = prolific.market.address(prolific.study["id"], "mock", "mock")
    assert Turn("mock").open(url).consent().answer().notice == "tried"
    assert not Assignment.objects.exists() and not Worker.objects.exists()


def test_a_real_session_admits_only_its_own_participant_to_its_own_study(prolific):
    prolific.publish(limit=1)
    elsewhere = prolific.accept(prolific.new_worker())
    prolific.publish(reward="2.00")
    real = prolific.accept(prolific.new_worker())
    for worker, session in [
        ("f" * 24, real.remote_id),
        (elsewhere.worker, elsewhere.remote_id),
        (real.worker, "../studies"),
    ]:
        assert prolific.forge(worker, session).notice == "impostor"
    assert not Worker.objects.exists()


def test_a_session_is_one_task_and_a_returned_one_is_none(prolific):
    prolific.publish()
    turn = prolific.start().answer()
    assert "complete?cc=" in Client().post(turn.url, follow=True).text
    gone = prolific.accept(prolific.new_worker())
    prolific.give_up(gone)
    assert gone.open(gone.url).notice == "ended"
    assert Assignment.objects.count() == 1


def test_returning_and_starting_again_before_a_sync_is_paid(prolific):
    prolific.publish(limit=1)
    first = prolific.start()
    prolific.give_up(first)
    second = prolific.complete(first.worker)
    prolific.sync()
    assert prolific.received(second) == 1


def test_a_newcomer_gets_the_task_that_was_just_returned(prolific):
    prolific.publish(limit=1)
    prolific.give_up(prolific.start())
    assert prolific.start().form.boxes


def test_a_participant_is_asked_to_wait_while_prolific_is_down(prolific):
    prolific.publish()
    turn = prolific.accept(prolific.new_worker())
    prolific.wire.fail("GET /submissions/ID/", "500")
    assert turn.open(turn.url).page.status_code == 503


def test_false_addresses_stop_reaching_prolific(prolific, monkeypatch):
    monkeypatch.setattr("annotations.views.market.IMPOSTORS_A_MINUTE", 2)
    prolific.publish()
    for _ in range(3):
        prolific.forge()
    assert prolific.wire.calls.count("GET /submissions/ID/") == 2


@pytest.mark.parametrize("action", ["PAUSE", "STOP"])
def test_a_study_halted_on_prolifics_site_stays_halted(prolific, action):
    prolific.publish()
    turn = prolific.complete()
    prolific.market.move(prolific.study, action)
    prolific.sync()
    review.exclude(prolific.assignment(turn), actor="test", reason="Not usable.")
    prolific.sync()
    assert prolific.free_places() == 0
    assert "halted" in prolific.problems()
