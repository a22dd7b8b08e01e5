"""Rewriting from a gloss. All sentences here are model-written."""

import json

import pytest

from annotations.actions.campaigns import planning, publishing
from annotations.actions.content import ingest, selection, sentences
from annotations.actions.work import erasure, leases, review
from annotations.lib.errors import Refused
from annotations.models import Assignment, DictionaryEntry, Item, Sentence
from annotations.recruiters import link
from annotations.reports.installation import integrity
from tests import builders, raters
from tests.pages import press
from tests.phones import Phone

MEANINGS = {
    "लड़का": "boy", "लड़की": "girl", "कुत्ता": "dog", "घोड़ा": "horse", "किसान": "farmer",
    "नदी": "river", "सड़क": "road", "खेत": "field", "दौड़ता": "runs", "दौड़ती": "runs",
    "बैठता": "sits", "कूदता": "jumps", "काला": "black", "छोटा": "small",
}  # fmt: skip
PAIRS = {
    "काला कुत्ता सड़क दौड़ता": "A black dog runs along the road.",
    "छोटा लड़का नदी कूदता": "A small boy jumps into the river.",
    "काला घोड़ा खेत दौड़ता": "A black horse runs across a field.",
    "छोटा किसान खेत बैठता": "A small farmer sits in the field.",
    "छोटा कुत्ता नदी बैठता": "A small dog sits by the river.",
    "काला किसान सड़क कूदता": "A farmer in black jumps on the road.",
    "लड़की नदी दौड़ती झमाझम": "The girl runs to the river in heavy rain.",
}
OPAQUE = "पतंग बादल उड़ती ऊँची"
UNRELATED = [
    "Some people are waiting for the morning train.",
    "An old woman is cooking rice at home.",
    "Two cats were sleeping under my blanket.",
]


def add(collection, folder, texts, language="hi"):
    path = folder / "collected.tsv"
    path.write_text("".join(f"g{n:03}.gif\t{text}\n" for n, text in texts))
    ingest.import_sentences(collection, path, language=language)


@pytest.fixture
def taught(collection, tmp_path):
    add(collection, tmp_path, enumerate([*PAIRS, OPAQUE]))
    DictionaryEntry.objects.bulk_create(
        DictionaryEntry(source_language="hi", target_language="en", word=word, meaning=meaning)
        for word, meaning in MEANINGS.items()
    )
    yield collection
    assert integrity.faults() == []


def publish(collection, task="rewrite", **terms):
    return builders.publish(collection, "en", task=task, source="hi", **terms)


def sources(campaign):
    items = Item.objects.filter(task__campaign=campaign).order_by("task__number", "position")
    return list(items.values_list("first__text", flat=True))


def careful(slot):
    return {"text": PAIRS[slot.source], "certainty": "sure"}


def cant_tell(slot):
    return {"text": "", "certainty": "cant_tell"}


def start(client, campaign):
    worker = builders.worker()
    return press(client, client.get(link.personal_url(worker, campaign))), worker.assignments.get()


def test_the_best_understood_come_first_and_the_hopeless_are_left_out(taught):
    plan = planning.plan(taught, {"lang": "en", "task": "rewrite"})
    assert "Sentences left out: 1 with too few known words." in plan.notes
    assert sources(publish(taught))[-1] == "लड़की नदी दौड़ती झमाझम"
    assert Item.objects.count() == len(PAIRS)


def test_a_pair_that_matches_already_is_not_bought_again(taught, tmp_path):
    first = next(iter(PAIRS))
    add(taught, tmp_path, [(0, "A black dog runs on the road.")], "en")
    assert first not in sources(publish(taught))


def test_a_collection_that_is_too_small_says_so(collection, tmp_path):
    add(collection, tmp_path, enumerate(PAIRS))
    with pytest.raises(Refused, match=r"too small to gloss Hindi.*import_dictionary"):
        publish(collection)


def test_held_out_sentences_are_never_rewritten(taught):
    selection.select(taught, top=4, hold_out=6)
    publish(taught)
    assert set(Item.objects.values_list("scene__split", flat=True)) == {"train"}


def test_the_same_command_buys_nothing_more_when_the_dictionary_changes(taught):
    campaign = publish(taught, limit=3)
    frozen = list(Item.objects.values_list("gloss", flat=True))
    DictionaryEntry.objects.filter(word__in=sources(campaign)[0].split()).update(meaning="")
    sentences.correct(Item.objects.last().first, "काला कुत्ता खेत कूदता", actor="test")
    assert not planning.plan(taught, {"lang": "en", "task": "rewrite", "limit": 3}).tasks
    assert list(Item.objects.values_list("gloss", flat=True)) == frozen


def test_one_scenes_sentences_go_on_different_pages(taught, tmp_path):
    add(taught, tmp_path, [(0, "छोटा घोड़ा सड़क दौड़ता"), (0, "काला लड़का सड़क दौड़ता")])
    for task in publish(taught, per_task=3).tasks.all()[:2]:
        assert len(set(task.items.values_list("scene"))) == 3


def test_the_page_shows_the_clip_and_the_gloss_but_no_source_text(client, taught):
    page, _ = start(client, publish(taught, per_task=7))
    assert page.text.count("<video") == 7
    assert "<li>horse</li>" in page.text
    assert not any(word in page.text for word in [*MEANINGS, "झमाझम"])
    assert page.text.count('class="unknown') >= 2  # one is in an example
    assert page.text.count('class="worked"') == 2


def test_a_word_that_is_left_out_is_asked_about_once(client, taught):
    page, assignment = start(client, publish(taught, limit=1))
    typed = {"text-1": "Somebody is somewhere out there today.", "certainty-1": "probably"}
    asked = press(client, page, **typed)
    assert "seems to say “" in asked.text and "Not sent yet" in asked.text
    assert not assignment.answers.exists()
    # Another mistake in between does not make it ask again.
    wrong = press(client, asked, **typed | {"text-1": ""})
    assert "Not sent yet" not in wrong.text and 'class="summary"' in wrong.text
    assert press(client, wrong, **typed).context["saved"]
    written = Sentence.objects.get(answer__assignment=assignment)
    assert (written.certainty, written.source) == ("probably", Item.objects.get().first)


def test_work_that_was_done_offline_is_not_sent_back_with_that_question(client, taught):
    (phone := Phone(client, publish(taught, limit=1, offline=1))).ask(offline=1)
    typed = {"text-1": "Somebody is somewhere out there today.", "certainty-1": "probably"}
    assert phone.submit(**typed)["sent"]["state"] == "sent"


def test_cant_tell_is_paid_and_writes_no_sentence(taught):
    campaign = publish(taught, per_task=3)
    done = raters.complete(campaign, answer=lambda slot: cant_tell(slot) | {"text": "dog?"})
    assert (done.state, done.payments.get().state) == ("counted", "owed")
    assert not Sentence.objects.filter(source__isnull=False).exists()
    again = raters.complete(campaign, done.worker, cant_tell)
    assert (again.state, again.flags[0]["signal"]) == ("held", "careless")


@pytest.mark.parametrize("how", ["careful", "ignores", "copies"])
def test_careless_rewrites_are_held(taught, how):
    assignment = leases.take(publish(taught, per_task=3), builders.worker())
    data = raters.inputs(assignment, careful)
    for n, slot in enumerate(raters.slots(assignment), 1):
        chips = " ".join(word["meanings"][0] for word in slot.item.gloss)
        text = {"ignores": UNRELATED[n - 1], "copies": chips}.get(how, data[f"text-{n}"])
        data |= {f"text-{n}": text, f"asked-text-{n}": "1"}
    flags = [flag["signal"] for flag in builders.submit(assignment, data).flags]
    assert flags == ([] if how == "careful" else ["careless"])


def test_bilinguals_get_the_hardest_first(taught, crowd):
    rewriting = publish(taught, per_task=1, limit=2)
    given_up, sure = sources(rewriting)
    for answer in cant_tell, careful:
        raters.complete(rewriting, answer=answer)
    assert json.loads(crowd("report", rewriting.name, "--json")[0])["certainty"] == {
        "sure": 1, "probably": 0, "cant_tell": 1,
    }  # fmt: skip
    order = sources(translating := publish(taught, "translate"))
    assert (order[:2], order[-1]) == ([given_up, OPAQUE], sure)
    done = builders.complete(translating)
    assert set(Sentence.objects.filter(answer__assignment=done).values_list("certainty")) == {("",)}
    assert "with a translation" in "".join(
        planning.plan(taught, {"lang": "en", "task": "rewrite"}).notes
    )


def test_erasing_the_first_writer_erases_the_gloss_and_spares_work_in_progress(client, collection):
    described = builders.complete(builders.publish(collection, "hi", reward="0"))
    raters.teach("hi", "en")
    page, assignment = start(client, publish(collection))
    typed = raters.inputs(assignment)
    erasure.erase(described.worker, actor="test")
    assert not Item.objects.filter(gloss__isnull=False).exists()
    assert press(client, page, **typed).context["saved"]
    assignment.refresh_from_db()
    assert assignment.payments.get().state == "owed"
    review.exclude(assignment, actor="test", reason="")
    assert not Assignment.objects.filter(state="counted").exists()


def test_a_later_batch_skips_what_has_been_translated_since(taught):
    publishing.set_state(publish(taught, limit=3), "closed", actor="test")
    builders.fill(publish(taught, "translate"))
    with pytest.raises(Refused, match="8 with a translation"):
        publish(taught)


def test_giving_up_in_words_is_not_a_repeated_sentence(taught):
    assignment = leases.take(publish(taught), builders.worker())
    data = raters.inputs(
        assignment, lambda slot: cant_tell(slot) | {"text": "I do not know " * 999}
    )
    assert builders.submit(assignment, data).state == "counted"
    assert {len(answer.value["text"]) for answer in assignment.answers.all()} == {2000}
