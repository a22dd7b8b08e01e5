"""Published tasks that show a sentence of a worker who is then erased."""

import pytest

from annotations.actions.work import consent, erasure, expiry, leases, review, submitting
from annotations.models import Event, Item, Sentence
from annotations.registry import KINDS
from annotations.reports.installation import integrity
from tests import builders, raters

ROUNDS = {
    "rate": {"task": "rate"},
    "compare": {"task": "compare", "systems": "human,new"},
    "grade": {"task": "grade", "systems": "human"},
    "translate": {"task": "translate"},
    "source": {"task": "grade", "systems": "new", "source": "en"},
}


def study(round_, folder, size=2, **terms):
    """A round of one item a task, and the writer of a sentence that its first task shows."""
    shows_english = round_ in ("translate", "source")
    collection = builders.collection(folder / "study", size, descriptions=1)
    if shows_english:
        Sentence.objects.all().delete()
    describing = builders.publish(collection, "en" if shows_english else "hi", per_task=1, reward=0)
    builders.fill(describing)
    raters.add_sentences(collection, folder, system="new")
    asked = ROUNDS[round_] | {"per_task": 1, "redundancy": 2, "split": "train"} | terms
    campaign = builders.publish(collection, **asked)
    scene = campaign.tasks.get(number=1).items.first().scene
    return campaign, describing.assignments.get(task__items__scene=scene).worker


def shown(assignment):
    with_source = assignment.campaign.options.get("source")
    slots = [row.slot for row in builders.task_form(assignment).rows if row.slot.item]
    return [text for slot in slots for text in [*slot.texts, *[slot.source] * bool(with_source)]]


@pytest.mark.parametrize("round_", ROUNDS)
def test_nobody_starts_a_task_with_a_blank_and_work_begun_is_paid(db, tmp_path, round_):
    campaign, writer = study(round_, tmp_path)
    begun = leases.take(campaign, builders.worker())
    answers = raters.inputs(begun)
    erasure.erase(writer, actor="test", waive_pay=True)

    builders.submit(begun, answers)
    assert begun.payments.get().state == "owed"
    later = raters.fill(campaign)
    assert [all(shown(each)) for each in later] == [True, True]
    assert Event.objects.get(action="campaign.withdrawn").campaign == campaign
    assert integrity.faults() == []


@pytest.mark.parametrize("round_", ["compare", "source"])
def test_withdrawn_sentences_leave_other_workers_pages_before_the_erasure(db, tmp_path, round_):
    campaign, writer = study(round_, tmp_path)
    begun = leases.take(campaign, builders.worker())
    text = writer.assignments.get().answers.get().value["text"]
    assert text in shown(begun)
    assert "Places withdrawn" in consent.withdraw(writer, remove_answers=True)
    for each in begun, leases.take(campaign, builders.worker()):
        slots = [row.slot for row in builders.task_form(each).rows]
        assert all(shown(each)) and not any(text in [*s.texts, s.source] for s in slots)
    assert integrity.faults() == []


def test_a_place_that_is_given_back_stays_withdrawn(db, tmp_path):
    campaign, writer = study("rate", tmp_path)
    done, begun = raters.complete(campaign), leases.take(campaign, builders.worker())
    answers = raters.inputs(begun)
    erasure.erase(writer, actor="test", waive_pay=True)
    review.reject(done, actor="test", reason="Careless.")
    expiry.expire(begun)
    assert campaign.tasks.get(number=1).open_places == 0
    assert builders.submit(begun, answers).payments.get().state == "owed"
    assert integrity.faults() == []


def test_publishing_again_buys_the_rest_and_never_the_erased_pair(db, tmp_path):
    campaign, writer = study("rate", tmp_path, per_task=2)
    erasure.erase(writer, actor="test", waive_pay=True)
    builders.fill(builders.publish(campaign.collection, per_task=1, reward=0))
    again = builders.publish(campaign.collection, task="rate", per_task=2)
    offered = Item.objects.filter(task__campaign=again, task__open_places=2)
    assert [bool(item.first.text) for item in offered] == [True, True]


def test_a_marketplace_stops_offering_it_and_pays_for_work_begun(market, link):
    link.publish(limit=1)
    writer = link.assignment(link.complete()).worker
    market.publish(task="rate", redundancy=3)
    begun, accepted = market.start(), market.accept(market.new_worker())
    erasure.erase(writer, actor="test", waive_pay=True)

    assert accepted.open(accepted.url).consent().notice == "no_work"
    market.sync()
    assert market.free_places() == 0
    market.hand_in(begun.answer(**dict.fromkeys(("score-1", "score-2"), "5")))
    market.sync()
    assert market.received(begun) == 1
    assert integrity.faults() == []


@pytest.mark.parametrize("per_task", [1, 2])
@pytest.mark.parametrize("round_", ROUNDS)
def test_a_page_loaded_again_leaves_the_blank_out(db, tmp_path, round_, per_task):
    campaign, writer = study(round_, tmp_path, per_task=per_task)
    begun = leases.take(campaign, builders.worker())
    answers = raters.inputs(begun)
    erasure.erase(writer, actor="test", waive_pay=True)
    form = builders.task_form(begun)
    assert all(shown(begun)) and all(all(row.slot.texts) for row in form.rows)
    submitting.submit(begun, answered(begun, {name: answers[name] for name in form.fields}))
    assert (begun.state, begun.payments.get().state) == ("counted", "owed")
    assert begun.answers.exclude(item=None).count() == per_task - 1
    assert integrity.faults() == []


def answered(assignment, data):
    form = builders.task_form(assignment, data)
    assert form.is_valid()
    return form.answers()


def test_a_control_whose_source_was_erased_is_not_dealt(db, tmp_path):
    campaign, writer = study("source", tmp_path)
    erasure.erase(writer, actor="test", waive_pay=True)
    assert (campaign.controls.count(), KINDS["grade"].pools(campaign)[0].count()) == (2, 1)


def test_no_other_description_stands_in_for_an_erased_source(db, tmp_path):
    collection = builders.collection(tmp_path / "study", 2, descriptions=1)
    Sentence.objects.all().delete()
    terms = {"per_task": 1, "reward": 0}
    builders.fill(builders.publish(collection, "en", redundancy=2, **terms))
    builders.fill(builders.publish(collection, task="translate", split="train", **terms))
    raters.add_sentences(collection, tmp_path, system="new")
    campaign = builders.publish(collection, **ROUNDS["source"], per_task=1, split="train")
    begun = leases.take(campaign, builders.worker())
    [source] = Sentence.objects.filter(text=shown(begun)[-1], pivot=begun.task.items.get().pivot)
    erasure.erase(source.answer.assignment.worker, actor="test", waive_pay=True)
    begun.task.refresh_from_db()
    assert (shown(begun), begun.task.open_places) == ([], 0)


def test_a_control_whose_source_is_erased_leaves_its_page(db, tmp_path):
    campaign, _ = study("source", tmp_path)
    begun = leases.take(campaign, builders.worker())
    [control] = [slot.control for slot in raters.slots(begun) if slot.control]
    source = Sentence.objects.get(pivot=control.caption.pivot, language="en")
    erasure.erase(source.answer.assignment.worker, actor="test", waive_pay=True)
    assert not any(row.slot.control for row in builders.task_form(begun).rows)


def test_an_excluded_pivot_leaves_a_marketplaces_task_and_work_begun_is_paid(market, crowd):
    market.publish(limit=2, per_task=2)
    begun = market.start()
    crowd("exclude_pivot", "g000.gif")
    market.hand_in(begun.answer())
    market.sync()
    assert (market.received(begun), market.free_places()) == (1, 1)
    assert [each.pivot.key for each in Sentence.objects.filter(origin="worker")] == ["g001.gif"]
    assert integrity.faults() == []
