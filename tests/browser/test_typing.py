"""Phonetic typing. The romanised sentences are model-written."""

import pytest
import regex
from playwright.sync_api import expect

from annotations.actions.work import leases
from annotations.models import Answer
from annotations.templatetags.phonetic import PHONETIC
from benchmarks.parts import phonetic
from tests import builders
from tests.browser.steps import every, fill, start, submit

GIRL = "लड\u093cकी"


@pytest.fixture
def task(phone, live_server, collection):
    def open_task(language="hi", campaign=None):
        page = phone()
        start(page, live_server.url, campaign or builders.publish(collection, language))
        return page, page.locator("textarea").first

    return open_task


def switch_on(page):
    page.get_by_role("switch").check()
    expect(page.locator(".spellings").first).to_be_visible()


def spelling(page, text):
    return page.locator(".spellings").get_by_role("button", name=text, exact=True)


def test_latin_keys_give_the_script_with_no_connection_and_in_the_next_task(task):
    page, box = task("ta")
    loaded = "performance.getEntriesByType('resource').some((r) => r.name.includes('/typing/'))"
    fill(page, "ta")
    box.clear()
    assert not page.evaluate(loaded)
    switch_on(page)
    assert page.evaluate(loaded)
    page.context.set_offline(True)
    box.press_sequentially("Oruvar carla irundhu irangi nadakirar")
    page.context.set_offline(False)
    submit(page)  # which also converts the last word
    assert Answer.objects.get(position=1).value["text"] == "ஒருவர் கார்ல இருந்து இறங்கி நடக்கிறார்"
    box.press_sequentially("paiyan cycle otturan ")
    expect(box).to_have_value("பையன் சைக்கிள் ஓட்டுறான் ")


def test_words_can_be_changed_and_guesses_stay_marked_until_they_are_checked(task):
    page, box = task()
    switch_on(page)
    box.press_sequentially("ek ladka ")
    box.press("Backspace")
    box.press("Backspace")
    box.press_sequentially("i kam ")
    expect(box).to_have_value(f"एक {GIRL} कम ")
    spelling(page, "काम").tap()
    box.press_sequentially("kam TV")
    spelling(page, "TV").tap()
    box.press_sequentially("tumbaroli ")
    *words, guess = box.input_value().split()
    assert words == ["एक", GIRL, "काम", "काम", "TV"]

    page.reload()
    expect(page.locator(".guesses u")).to_have_text([guess])
    spelling(page, guess).tap()  # the reminder, which goes to the word
    expect(box).to_be_focused()
    spelling(page, guess).tap()
    expect(page.locator(".guesses u")).to_have_count(0)

    box.fill("बाल")  # with no keys on record
    spelling(page, "बल").tap()
    expect(box).to_have_value("बल ")


def test_words_typed_while_the_list_loads_are_converted_when_it_comes(task):
    page, box = task()
    held = []
    page.route("**/typing/hi.json", lambda route: held.append(route))
    with page.expect_request("**/typing/hi.json"):
        page.get_by_role("switch").check()
    box.press_sequentially("chai")
    note = page.locator(".sentence .typing-note")
    expect(note).to_contain_text("लोड हो रहा है")
    held.pop().abort()
    expect(note).to_contain_text("लोड नहीं हो सका")
    box.press_sequentially(" ban rh")
    expect(note).to_contain_text("लोड हो रहा है")
    held.pop().continue_()
    expect(box).to_have_value("चाय बन rh")
    box.press_sequentially("i h ")
    expect(box).to_have_value("चाय बन रही है ")
    expect(note).to_be_hidden()


def test_the_phones_own_keyboard_is_left_alone(task):
    page, box = task()
    switch_on(page)
    box.focus()
    keyboard = page.context.new_cdp_session(page)

    def compose(text):
        ends = {"selectionStart": len(text), "selectionEnd": len(text)}
        keyboard.send("Input.imeSetComposition", {"text": text, **ends})

    compose("mera ghar")
    expect(box).to_have_value("mera ghar")
    keyboard.send("Input.insertText", {"text": "मेरा घर "})  # its own transliteration
    compose("bada")
    keyboard.send("Input.insertText", {"text": "bada "})  # a plain Latin keyboard
    expect(box).to_have_value("मेरा घर बड\u093cा ")


def test_a_romanised_answer_is_offered_conversion_but_english_is_not(task):
    page, _ = task()
    english = ["man rides red bicycle", "The cheetah isn't running", "A cat is sleeping outside"]
    fill(page, [*english, builders.sentence("hi"), "log is kamre mein the"])
    offer = page.get_by_role("button", name="हिन्दी में बदलें")
    expect(page.locator("#row-5").locator(offer)).to_be_visible()
    offer.tap()  # It would fail if there were several.
    expect(every(page, "textarea")[4]).to_have_value("लोग इस कमरे में थे")
    expect(offer).to_have_count(0)


def test_the_collections_own_words_come_first(task, collection):
    campaign = builders.publish(collection, per_task=2)
    for _ in range(3):
        texts = {f"text-{n}": f"टुम्बरोली {builders.sentence('hi')}" for n in (1, 2)}
        builders.submit(leases.take(campaign, builders.worker()), texts)
    page, box = task(campaign=campaign)
    switch_on(page)
    box.press_sequentially("tumbaroli ")
    expect(box).to_have_value("टुम्बरोली ")
    expect(page.locator(".guesses u")).to_have_count(0)


@pytest.fixture
def speller(phone):
    page = phone()
    phonetic.open_speller(page)
    return page


@pytest.mark.parametrize(("language", "right"), [("hi", 97), ("ta", 95)])
def test_the_tuning_sentences_still_come_out_right(speller, language, right):
    rows = phonetic.read(phonetic.SETS / f"{language}-tuning.tsv")[::2]
    figures = phonetic.score(speller, language, rows)
    assert figures["right first, %"] >= right
    assert figures["offered, %"] >= 99
    assert phonetic.download(language) < 360_000  # which leaves room for the collection's words


def test_every_script_spells_and_offers_nothing_impossible(speller):
    spell = """async ([script, list, words]) => {
        const { speller } = await import("/speller.js");
        const spell = speller(script, list && (await (await fetch(list)).json()));
        return words.map((word) => spell(word).words);
    }"""
    keys = ["amma", "nadakkkirar", "nngga", "mmm", "aaaa", "kku", "zhzh", "cycle", "rrrr", "hn"]
    virama = r"\p{InSC=Virama}|\p{InSC=Pure_Killer}"
    syllables = regex.compile(
        rf"(\p{{L}}\p{{InSC=Nukta}}?({virama}|\p{{InSC=Vowel_Dependent}}?"
        r"[\p{InSC=Bindu}\p{InSC=Visarga}]?\p{InSC=Gemination_Mark}?))+"
    )
    tripled = regex.compile(rf"(\w)({virama})\1\2\1|^(\w)({virama})\3")
    for script, words in [*((s, None) for s in PHONETIC), ("Deva", "hi.json"), ("Taml", "ta.json")]:
        offered = speller.evaluate(spell, [script, words, keys])
        assert offered[0][0][0] == PHONETIC[script]
        for word in (word for each in offered for word in each):
            assert regex.fullmatch(rf"\p{{scx={script}}}+", word)
            assert syllables.fullmatch(word), word
            assert not tripled.search(word), word
