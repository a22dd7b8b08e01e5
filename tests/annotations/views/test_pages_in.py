"""Pages in a second language, and several scripts. The sentences are model-written."""

import pytest

from annotations.actions.campaigns import planning
from annotations.actions.installation import translations
from annotations.actions.work import leases
from annotations.kinds.examples import examples
from annotations.lib.errors import Refused
from annotations.recruiters import link
from annotations.reports.installation import page_texts
from tests import builders, pages

SANTALI = {"pages_in": "Hindi", "reward": "5", "currency": "INR", "per_task": 1}
OL_CHIKI, DEVANAGARI = "ᱢᱤᱫ ᱜᱤᱫᱽᱨᱟᱹ ᱫᱟᱹᱲ ᱮᱫᱟᱭ", "मित् गिदरा दाड़ एदाय"


def test_the_pages_are_hindi_and_the_sentences_santali(client, collection, own_translations):
    assert "no examples" in planning.plan(collection, SANTALI | {"lang": "sat"}).summary()[-1]
    campaign, worker = builders.publish(collection, "sat", **SANTALI), builders.worker()
    welcome = client.get(link.personal_url(worker, campaign))
    assert "आप सिर्फ़ संथाली में लिखें" in welcome.text
    assert "<q" not in welcome.text
    task = pages.press(client, welcome)
    assert 'lang="sat"' in task.text
    refused = pages.press(client, task, **{"text-1": DEVANAGARI})
    assert "Please" not in refused.text and pages.form_of(refused).boxes
    receipt = pages.press(client, task, **{"text-1": OL_CHIKI})
    for page in (welcome, task, receipt, client.get(link.personal_url(worker))):
        assert '<html lang="hi"' in page.text
    dog = next(p for p in page_texts.phrases("sat") if p.english == examples("en").good[0])
    translations.save("sat", {dog.key: OL_CHIKI}, actor="test")
    again = client.get(link.personal_url(worker, campaign)).text
    assert OL_CHIKI in again and again.count("<q") == 1


def test_a_campaign_may_allow_several_scripts(collection):
    campaign = builders.publish(collection, "sat", scripts="olck,Deva", **SANTALI)
    for text in (OL_CHIKI, DEVANAGARI):
        assignment = leases.take(campaign, builders.worker())
        assert not builders.task_form(assignment, {"text-1": "mit gidra dar eday"}).is_valid()
        assert builders.submit(assignment, {"text-1": text}).state == "counted"
    with pytest.raises(Refused, match="no script"):
        builders.publish(collection, "sat", scripts="Olck Dev", **SANTALI)


def test_an_allowed_second_script_is_not_taken_for_another_language(collection):
    campaign = builders.publish(collection, scripts="Deva Latn", per_task=1)
    texts = ["ek ladka bagiche mein daud raha hai", "a boy is running through the garden with them"]
    states = [
        builders.submit(leases.take(campaign, builders.worker()), {"text-1": text}).state
        for text in texts
    ]
    assert states == ["counted", "held"]
