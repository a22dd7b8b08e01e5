"""What the server does for phonetic typing. The sentences are model-written."""

import pytest

from annotations.actions.work import leases
from annotations.lib.mixed_scripts import mixed_words
from annotations.models import Assignment, Sentence
from annotations.reports.content.common_words import common_words
from tests import builders

SLIP = "लड\u093cकi"


@pytest.mark.parametrize(
    ("text", "scripts", "mixed"),
    [
        (f"एक {SLIP} ladकी TV देखती है", "Deva", [SLIP, "ladकी"]),
        ("அவன் busல ஓடுகிறாn kார்", "Taml", ["ஓடுகிறாn", "kார்"]),
        ("पानी பானை पाணி", "Deva Taml", ["पाணி"]),
        ("cобака и кIант", "Cyrl", ["cобака"]),
        ("一个男人在看iPhone", "Hans", []),
        ("Tシャツを着た男", "Jpan", []),
        ("남자가 TV를 본다", "Kore", []),
        ("l'été à θeʔ", "Latn", []),
        ("ein ghar घर", "Deva Latn", []),
    ],
)
def test_only_a_word_that_nobody_would_write_counts_as_mixed(text, scripts, mixed):
    assert mixed_words(text, scripts) == mixed


def test_a_word_that_mixes_scripts_is_questioned_once(collection):
    assignment = leases.take(builders.publish(collection, per_task=1), builders.worker())
    data = {"text-1": f"एक {SLIP} नाच रही है"}
    form = builders.task_form(assignment, data)
    [error] = form.errors["text-1"].as_data()
    assert error.code == "question"
    assert SLIP in error.message
    assert f'<input type="hidden" name="mixed-text-1" value="{SLIP}">' in str(form["text-1"])

    data["mixed-text-1"] = SLIP
    assert builders.task_form(assignment, data | {"text-1": f"एक {SLIP} नाचतi है"}).errors
    builders.submit(assignment, data)
    assert Sentence.objects.get(language="hi").text == data["text-1"]


def test_only_words_that_several_workers_share_are_served(client, collection):
    campaign = builders.publish(collection, per_task=1, redundancy=3)
    campaign.options["rules"]["min_length"] = 2
    campaign.save()
    tasks = list(campaign.tasks.all())

    def write(task, text, worker=None):
        campaign.tasks.update(open_places=0)
        campaign.tasks.filter(pk=tasks[task].pk).update(open_places=1)
        assignment = leases.take(campaign, worker or builders.worker())
        return builders.submit(assignment, {"text-1": text})

    for ending in ("दौड़ता", "सोता", "खाता"):  # three workers, but one scene
        write(0, f"ऊंट {ending}")
    lone = builders.worker()
    for task, ending in enumerate(("उड़ता", "बोलता", "बैठता"), 1):  # three scenes, but one worker
        write(task, f"तोता {ending}", lone)
    for task in (1, 2, 3):  # one sentence
        write(task, "मोर नाच रहा")
    Assignment.objects.update(state="counted")
    assert common_words(campaign) == {"words": {}, "pairs": {}}

    shared = [write(n, f"काला TV काला घोड़ा {e}") for n, e in enumerate(("भागा", "रुका", "गिरा"), 4)]
    Assignment.objects.update(state="counted")
    horse = "घोड\u093cा"
    served = client.get(f"/c/{campaign.code}/words/").json()
    assert served == {"words": {"काला": 2, horse: 2}, "pairs": {"काला": {horse: 2}}}
    Assignment.objects.filter(pk=shared[0].pk).update(state="held")
    assert common_words(campaign) == {"words": {}, "pairs": {}}
    assert client.get("/c/unknown/words/").status_code == 404


def test_a_phone_that_has_the_word_list_does_not_fetch_it_again(client):
    address, gzip = "/static/work/typing/english.json", {"Accept-Encoding": "gzip"}
    first = client.get(address, headers=gzip)
    assert first["Content-Encoding"] == "gzip"
    assert client.get(address, headers=gzip | {"If-None-Match": first["ETag"]}).status_code == 304
