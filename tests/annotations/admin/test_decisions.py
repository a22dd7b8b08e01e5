import csv
import io

from annotations.models import Assignment, Corpus, Event, Job, Payment, Pivot, Sentence, Worker
from annotations.models.roles import Role
from tests import builders, raters
from tests.annotations.admin.researcher import Researcher, at, here, said, upload


def states():
    return list(Assignment.objects.order_by("pk").values_list("state", flat=True))


def test_a_reviewer_rejects_in_bulk_and_overturns(collection):
    researcher = Researcher(Role.REVIEWER)
    both = [work.pk for work in builders.fill(builders.publish(collection))]
    assert "Give a reason" in said(researcher.send(at("review"), verdict="reject", chosen=both))
    assert states() == ["counted", "counted"]
    researcher.send(at("review"), verdict="reject", chosen=both, reason="Off topic")
    researcher.send(at("review"), verdict="approve", chosen=both[:1])
    assert states() == ["counted", "excluded"]
    log = said(researcher.open(at("log"), by="the-reviewer"))
    assert log.count("Off topic") == 2


def test_a_correction_keeps_the_original_and_a_drop_leaves_the_data(owner, collection):
    builders.complete(builders.publish(collection))
    original = Sentence.objects.filter(language="hi").first()
    corrected = owner.send(at("sentence", original.pk), text="एक बिल्ली सो रही है")
    assert original.text in said(corrected)
    assert "एक बिल्ली सो रही है" in said(owner.open(at("pairs")))
    owner.send(here(corrected), drop="1")
    assert "एक बिल्ली" not in said(owner.open(at("pairs")))


def test_excluding_a_pivot_moves_the_next_best_up(owner, collection):
    assert "Selected 3 of 10" in said(owner.send(at("select", collection.pk), top=3))
    first = Pivot.objects.get(key="g000.gif")
    assert "g003.gif takes its place" in said(
        owner.send(at("pivot", first.pk), reason="A film", exclude="1")
    )
    tally = owner.open(at("scores", collection.pk)).context["tally"]
    assert (tally["selected"], tally["problems"]) == (3, 1)
    assert [sum(column) for column in zip(*tally["bins"], strict=True)] == [10, 3]
    owner.send(at("pivot", first.pk), restore="1")
    assert collection.scenes().first() == first


def test_paying_by_sheet_and_by_tick(owner, collection):
    campaign = builders.publish(collection)
    invited = owner.send(
        at("invite"), names="Asha\n\nRavi", campaign=campaign.pk, cash="on"
    ).context["links"]
    asha, ravi = (worker for worker, _ in invited)
    builders.complete(campaign, asha)
    sheet = owner.get(here(owner.send(at("payouts"), sheet="1")), {"format": "csv"}).text
    assert [row["amount"] for row in csv.DictReader(io.StringIO(sheet))] == ["0.12"]
    builders.complete(campaign, ravi)
    for _sent_twice in range(2):
        owner.send(
            at("bonus", ravi.pk), campaign=campaign.pk, amount="0.05", reason="Hi", earlier=0
        )
    assert "Marked 1 row" in said(owner.send(at("mark-paid"), file=upload("paid.csv", sheet)))
    [(worker, row)] = owner.open(at("payouts")).context["rows"]
    assert (worker, str(row.amount)) == (ravi, "0.17")
    owner.send(at("payouts"), row=f"{row.reference} {row.amount}", paid="1")
    assert set(Payment.objects.values_list("state", flat=True)) == {"confirmed"}


def test_a_sample_of_translations_is_shown_until_a_worker_is_erased(owner, collection, tmp_path):
    done = builders.complete(raters.study("translate", collection, tmp_path))
    page = owner.send(at("sample-translations"), collection=collection.pk, lang="hi", size=50)
    translation = Sentence.objects.filter(language="hi").first()
    assert translation.text in page.text and translation.source.text in page.text
    assert translation.text in owner.download(page).decode()
    owner.send(at("erase", done.worker.pk), label=done.worker.label, waive_pay="on")
    assert translation.text not in str(list(Job.objects.values_list("result")))


def test_erasing_takes_the_text_out_of_waiting_downloads_too(owner, collection):
    worker = builders.complete(builders.publish(collection), builders.worker("Asha")).worker
    owner.send(at("pairs"), name="frozen")
    ready = owner.open(at("pairs"), format="csv")
    text = Sentence.objects.filter(language="hi").first().text
    assert text in owner.download(ready).decode()
    assert "to erase this worker" in said(owner.send(at("erase", worker.pk), label="Asha"))
    owner.send(at("erase", worker.pk), label=worker.label, waive_pay="on")
    assert text not in owner.download(ready).decode()
    assert (Worker.objects.get().name, Payment.objects.count()) == ("", 1)
    assert Corpus.objects.get().changed_at
    assert "frozen changed" in said(owner.open(at("results")))
    assert Event.objects.get(action="worker.erased").actor == "the-owner"


def test_blocking_can_reopen_a_workers_places(owner, collection):
    campaign = builders.publish(collection)
    worker = builders.complete(campaign).worker
    owner.send(at("block", worker.pk), block="1", exclude_work="on")
    assert (states(), builders.open_places(campaign)) == (["excluded"], 2)
    owner.send(at("block", worker.pk), undo="1")
    assert not Worker.objects.get().blocked
