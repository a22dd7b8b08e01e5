"""The consent record, withdrawing, and the questions before a first task."""

import csv
import io

import pytest
from django.urls import reverse

from annotations.actions import sync
from annotations.actions.corpora import freezing
from annotations.actions.installation import translations
from annotations.actions.work import erasure, leases, review
from annotations.corpora.recipes import Recipe
from annotations.lib.errors import Refused
from annotations.models import Assignment, Payment, Sentence, Worker
from annotations.models.speakers import ProfileAnswer
from annotations.recruiters import link
from annotations.reports.installation import page_texts
from annotations.reports.work import consents, profiles
from tests import builders, pages
from tests.annotations.views.test_language_test import choices


def table(chunks):
    return list(csv.DictReader(io.StringIO(b"".join(chunks).decode("utf-8-sig"))))


def agree(client, worker, campaign):
    return pages.press(client, client.get(link.personal_url(worker, campaign)))


def withdraw(client, worker, answers):
    page = client.get(reverse("withdraw", args=[link.token(worker)]))
    return pages.press(client, page, answers=answers)


def test_the_record_keeps_each_text_as_it_was_shown(client, collection, own_translations):
    hindi, asha = builders.publish(collection), builders.worker("Asha")
    english = builders.publish(collection, "en", consent="Protocol 12.")
    before, welcome = consents.text(hindi), client.get(link.personal_url(asha, hindi))
    phrase = next(p for p in page_texts.phrases("hi") if p.english.startswith("You must be 18"))
    translations.save("hi", {phrase.key: "नई शर्तें।"}, actor="test")
    pages.press(client, welcome)
    pages.answer(client, pages.press(client, welcome))  # a double tap
    first = Worker.objects.get().consented_at
    pages.answer(client, agree(client, asha, english), "en")
    agree(client, asha, hindi)
    rows = table(consents.csv())
    assert [(row["name"], row["campaign"], row["text"]) for row in rows] == [
        ("Asha", "hi-gif", before),
        ("Asha", "en-gif", "Protocol 12."),
        ("Asha", "hi-gif", consents.text(hindi)),
    ]
    assert "नई शर्तें" in rows[2]["text"] and "नई शर्तें" not in before
    assert Worker.objects.get().consented_at == first


def test_withdrawing_keeps_pay_and_answers_until_they_agree_again(client, collection):
    campaign, asha = builders.publish(collection, "en", per_task=2), builders.worker()
    receipt = pages.answer(client, agree(client, asha, campaign), "en")
    written = pages.press(client, receipt)
    assert "You have stopped" not in withdraw(client, asha, "").text
    assert "Your answers are kept" in withdraw(client, asha, "keep").text
    withdraw(client, asha, "keep")
    assert builders.open_places(campaign) == 4
    late = pages.answer(client, written, "en")
    assert "I agree, start" in pages.press(client, late).text
    assert Payment.objects.filter(state="owed").count() == 2
    assert Sentence.objects.usable().filter(origin="worker").count() == 4
    assert pages.form_of(agree(client, asha, campaign)).boxes
    assert [row["action"] for row in table(consents.csv())] == ["agreed", "withdrew", "agreed"]


def test_withdrawn_answers_leave_the_data_but_are_all_paid(client, collection):
    campaign, asha = builders.publish(collection, per_task=2, ask=["age"]), builders.worker()
    task = pages.press(client, agree(client, asha, campaign), **{"reply-1": "60+"})
    pages.answer(client, task)
    corpus = freezing.freeze(collection, Recipe(("hi", "en")), "first", actor="test")
    review.hold(held := builders.complete(campaign, asha), [])
    on_the_phone = leases.take(campaign, asha)
    withdraw(client, asha, "remove")
    with pytest.raises(Refused, match="waiting on their phone"):
        erasure.erase(Worker.objects.get(), actor="test")
    builders.submit(Assignment.objects.get(pk=on_the_phone.pk))
    assert Payment.objects.filter(state="owed").count() == 3
    assert not Sentence.objects.usable(include_held=True).filter(origin="worker").exists()
    assert not (corpus.pairs.exists() or ProfileAnswer.objects.exists())
    assert builders.open_places(campaign) == 5
    with pytest.raises(Refused, match="withdrew"):
        review.approve(Assignment.objects.get(pk=held.pk), actor="test")
    assert 'data-notice="withdrawn"' in client.post(link.personal_url(asha, campaign)).text
    erasure.erase(Worker.objects.get(), actor="test", waive_pay=True)
    assert [(row["name"], row["action"]) for row in table(consents.csv(campaign.name))] == [
        ("", "agreed"),
        ("", "withdrew with answers"),
    ]


def test_sync_leaves_out_work_that_was_stored_during_a_withdrawal(client, collection):
    under_way = leases.take(builders.publish(collection), asha := builders.worker())
    withdraw(client, asha, "remove")
    assert builders.submit(under_way).state == "counted"  # It had read the worker's row before.
    sync.sync()
    assert Assignment.objects.get().state == "excluded"
    assert Payment.objects.get().state == "owed"


def test_the_test_and_the_questions_are_one_step_that_comes_once(client, collection):
    ask = ["age, gender,dialect", "<b>Where?</b> | Town | Village"]
    campaign, asha = builders.publish(collection, language_test=True, ask=ask), builders.worker()
    address = reverse("intake", args=[link.token(asha), campaign.code])
    assert "/test/" not in client.post(address).url  # no consent yet
    step = agree(client, asha, campaign)
    assert (step.text.count("<fieldset"), step.text.count("नहीं बताना")) == (9, 4)
    assert "<b>Where" not in step.text and not Assignment.objects.exists()
    replies = {"reply-1": "18–29", "reply-2": "made up", "reply-3": " अवधी ", "reply-4": ""}
    pages.answer(client, pages.press(client, step, **replies, **choices(campaign, right=5)))
    assert [row["answer"] for row in table(profiles.csv())] == [
        *("18–29", "prefer not to say", "अवधी", "prefer not to say")
    ]
    step = agree(client, asha, builders.publish(collection, "ta", ask=["age,dialect"]))
    assert step.text.count("<fieldset") == 1  # A dialect is of one language.
    assert pages.form_of(pages.press(client, step, **{"reply-2": "x", "private-2": "on"})).boxes
    assert ProfileAnswer.objects.get(language="ta").value == ""
    erasure.erase(asha, actor="test", waive_pay=True)
    assert not ProfileAnswer.objects.exists()


@pytest.mark.parametrize("ask", ["agee", "age,gendr", "age | 1 | 2", "age\nage", "| a | b"])
def test_a_mistyped_question_is_refused(collection, ask):
    with pytest.raises(Refused) as refusal:
        builders.publish(collection, ask=ask)
    assert refusal.value.field == "ask"
