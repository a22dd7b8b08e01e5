"""From recordings to transcripts, and who may hear a voice. The sentences are model-written."""

import csv
import io
import json
import re
from itertools import count

import pytest

from annotations.actions import sync
from annotations.actions.content import sentences
from annotations.actions.studies import survey
from annotations.actions.work import consent, erasure, leases, recordings, review
from annotations.lib.errors import Refused
from annotations.lib.signals import transcripts
from annotations.models import Answer, Campaign, Recording, Sentence, Study
from annotations.models.roles import Role
from annotations.recruiters import link
from annotations.reports.installation import integrity
from tests import builders, raters, voices
from tests.annotations.admin.researcher import Researcher, at, said
from tests.annotations.api.conftest import Script
from tests.pages import press

SAID = ["एक लड़का बगीचे में दौड़ रहा है।", "छोटा कुत्ता नदी के पास बैठा है। वह भीगा है।"]


@pytest.fixture
def spoken(collection):
    return voices.complete(builders.publish(collection, answer="speech", limit=2, reward=0))


@pytest.fixture
def campaign(collection, spoken):
    return builders.publish(collection, task="transcribe", redundancy=2, pages_in="en")


def transcribe(campaign, *texts):
    """None is a recording that cannot be heard."""
    data = {f"{'text' if t else 'unheard'}-{n}": t or "cant_tell" for n, t in zip(count(1), texts)}
    return builders.submit(leases.take(campaign, builders.worker()), data)


def exported(crowd):
    return [
        row["hi"] for row in csv.DictReader(io.StringIO(crowd("export_corpus", "--pair=hi-en")[0]))
    ]


def states(*assignments):
    return [type(each).objects.get(pk=each.pk).state for each in assignments]


def test_two_transcripts_make_one_sentence_and_their_agreement_is_reported(campaign, spoken, crowd):
    with pytest.raises(leases.TurnedAway):
        leases.take(campaign, spoken.worker)
    first = transcribe(campaign, *SAID)
    second = transcribe(campaign, "एक लड़का बगीचे मे दौड़ रहा है", SAID[1])
    sync.sync()
    assert states(first, second) == ["counted", "counted"]
    assert exported(crowd) == SAID
    assert len(crowd("export_glosses", "--pair=hi-en")[0].splitlines()) == 2
    figures = json.loads(crowd("report", campaign.name, "--json")[0])["conditions"]["gif"]
    assert (figures["n"], figures["far_apart"]) == (2, 0)
    assert figures["words"] == pytest.approx(100 * (6 / 7 + 1) / 2, abs=0.1)
    assert json.loads(crowd("report", spoken.campaign.name, "--json")[0])["transcribed"] == 2

    sentences.drop(Sentence.objects.get(text=SAID[0]), actor="test")
    assert exported(crowd) == ["एक लड़का बगीचे मे दौड़ रहा है", SAID[1]]
    rating = builders.publish(campaign.collection, task="rate", no_controls=True)
    with pytest.raises(leases.TurnedAway):
        leases.take(rating, spoken.worker)
    review.reject(spoken, actor="test", reason="Read from a book.")
    assert exported(crowd) == []
    assert integrity.faults() == []


def test_agreement_ignores_case_punctuation_and_order_of_writers():
    assert transcripts.by_characters("A dog, running.", "a dog running") == 1
    assert transcripts.by_words("a dog runs", "a cat runs fast") == pytest.approx(4 / 7)
    assert transcripts.by_characters("tide", "diet") == transcripts.by_characters("diet", "tide")


def test_transcripts_far_apart_are_both_reviewed(campaign, crowd):
    first = transcribe(campaign, *SAID)
    sync.sync()
    second = transcribe(campaign, SAID[0], "काला घोड़ा सड़क पर नाच रहा था")
    sync.sync()
    assert states(first, second) == ["held", "held"]
    page = Researcher().open(at("review"))
    assert page.text.count("<audio") == 4
    assert "Transcripts differ. Transcript 2 shares only" in said(page)
    assert "Another transcript" in said(page)
    assert "Far apart: 1 of 2" in crowd("report", campaign.name)[0]
    review.reject(second, actor="test", reason="That is not what is said.")
    review.approve(first, actor="test")
    sync.sync()
    assert exported(crowd) == SAID


def test_a_recording_that_cannot_be_heard_is_reviewed_and_asked_for_again(campaign, spoken, crowd):
    typed = transcribe(campaign, SAID[0], None)
    sync.sync()
    assert states(typed, spoken) == ["counted", "held"]
    lost = spoken.recordings.get(answer__position=2)
    assert "Dropped" in said(Researcher().send(at("recording", lost.pk)))
    with pytest.raises(Refused, match="already"):
        recordings.drop(lost, actor="test")
    review.approve(spoken, actor="test")
    assert exported(crowd) == SAID[:1]
    assert states(transcribe(campaign, None)) == ["held"]  # the page has one item left
    again = builders.publish(campaign.collection, answer="speech", limit=2, reward=0)
    assert builders.open_places(again) == 1
    assert integrity.faults() == []


def test_a_recording_that_a_reviewer_can_hear_gets_one_more_transcriber(collection, spoken):
    def asked():
        return builders.publish(collection, task="transcribe")

    transcribe(asked(), SAID[0], None)
    assert builders.open_places(asked()) == 0  # Nobody has listened yet.
    sync.sync()
    review.approve(spoken, actor="test")
    again = asked()
    assert builders.open_places(again) == 1
    review.approve(transcribe(again, None), actor="test")
    sync.sync()
    assert builders.open_places(asked()) == 0


def test_strangers_cannot_transcribe_unless_the_owner_says_so(campaign, client, crowd):
    assert "invited_only" in client.post(campaign.via.url(campaign)).text
    assert not campaign.assignments.exists()
    told = crowd("publish_hits", "--task=transcribe", "--lang=hi", "--access=open", "--dry-run")[1]
    assert "can take tasks and hear the speakers" in told


def test_a_transcriber_hears_a_voice_only_while_the_task_is_theirs(campaign, client):
    def start():
        page = press(client, client.get(link.personal_url(builders.worker(), campaign)))
        return page, re.search(r'<audio[^>]* src="(.*?)"', page.text)[1]

    _, late = start()
    builders.age(campaign.assignments.get(), days=1)
    sync.sync()
    assert client.get(late).status_code == 200  # Its place is free, so they can still finish.
    (page, sent), _ = start(), start()
    assert [client.get(address).status_code for address in (late, sent)] == [404, 200]
    press(client, page, **{"text-1": SAID[0], "text-2": SAID[1]})
    assert client.get(sent).status_code == 404


def test_a_reviewer_hears_only_their_languages(spoken, client):
    pk = spoken.recordings.first().pk
    for language, status in [("hi", 200), ("ta", 404)]:
        reviewer = Researcher(Role.REVIEWER, language, lang=[language])
        assert reviewer.get(at("recording", pk)).status_code == status
    assert reviewer.post(at("recording", pk)).status_code == 404
    api = Script(Role.REVIEWER, lang=["ta"])
    api.get(f"recordings/{pk}/audio", 404)
    api.get(f"collections/{spoken.campaign.collection_id}/export-recordings", 403, lang="hi")
    assert client.get(at("recording", pk)).status_code == 302


def test_a_transcript_that_comes_after_an_erasure_is_paid_but_not_kept(campaign, spoken, client):
    page = press(client, client.get(link.personal_url(builders.worker(), campaign)))
    erasure.erase(spoken.worker, actor="test")
    press(client, page, **{"text-1": SAID[0], "text-2": SAID[1]})
    typed = campaign.assignments.get()
    assert (typed.payments.get().state, typed.answers.count()) == ("owed", 0)
    assert integrity.faults() == []


def test_a_voice_is_played_only_to_its_transcriber_and_staff(campaign, spoken, client):
    typist, other = builders.worker(), builders.worker()
    page = press(client, client.get(link.personal_url(typist, campaign)))
    address = re.search(r'<audio[^>]* src="(.*?)"', page.text)[1]
    reply = client.get(address, headers={"Range": "bytes=0-99"})
    assert (reply.status_code, reply["Cache-Control"]) == (206, "private, no-store")
    recording = Recording.objects.order_by("pk").first()
    tokens = [link.listening_signer().sign(each.code) for each in (spoken.worker, other)]
    replies = [client.get(f"/w/{token}/listen/{recording.pk}/") for token in [*tokens, other.code]]
    assert [reply.status_code for reply in replies] == [200, 404, 404]
    for name in (recording.file, recording.copy):
        assert client.get(f"/media/{name}").status_code == 404
        assert client.get(f"/c/aloud/{name}").status_code == 404
    api = Script(Role.READ_ONLY)
    assert api.get(f"recordings/{recording.pk}/audio") == client.get(address).getvalue()
    api.post(f"recordings/{recording.pk}/drop", 403)

    consent.withdraw(spoken.worker, remove_answers=True)
    assert client.get(address).status_code == 404
    assert builders.open_places(campaign) == 0


def test_erasing_a_speaker_removes_their_voice_and_their_words(campaign, spoken, crowd, settings):
    typed = transcribe(campaign, *SAID)
    sync.sync()
    crowd("export_corpus", "--pair=hi-en", "--freeze=first")
    assert len([*settings.MEDIA_ROOT.glob("recordings/*/*")]) == 4
    erasure.erase(spoken.worker, actor="test")
    assert not [*settings.MEDIA_ROOT.glob("recordings/*/*")]
    assert not Sentence.objects.filter(language="hi").exclude(text="").exists()
    assert [answer.value for answer in Answer.objects.all()] == [{}] * 4
    assert len(crowd("export_corpus", "--corpus=first")[0].splitlines()) == 1
    assert typed.payments.get().state == "owed"
    assert builders.open_places(campaign) == 0
    assert "erased with its speaker" in said(Researcher().open(at("review"), id=typed.pk))
    sync.sync()
    assert integrity.faults() == []


def test_a_study_of_spoken_descriptions_runs_to_its_release(collection, crowd, client, tmp_path):
    raters.teach("hi", "en")
    plan = ("--plan", "own-pictures", "--lang", "hi", "--top", 5)
    crowd("study", "create", "typed", *plan)
    crowd("study", "create", "spoken", *plan, "--answer", "speech")
    typed, study = Study.objects.order_by("pk")
    assert study.stages.count() == typed.stages.count() + 1
    assert (estimate := survey.of(study).estimate) > survey.of(typed).estimate
    crowd("study", "run", "spoken", "--yes")
    assert "Nobody has read hi-gif-speech aloud" in crowd("study", "show", "spoken")[0]
    voices.fill(spoken := Campaign.objects.get())
    sync.sync()
    found = {status.stage.step: status for status in survey.of(study).stages}
    assert (found["transcribe"].state, found["rewrite"].state) == ("running", "waiting")
    # Someone who came to speak is not led on to work that must be read.
    assert 'data-notice="no_work"' in client.get(link.personal_url(builders.worker(), spoken)).text
    for kind in ("transcribe", "rewrite", "rate"):
        raters.fill(Campaign.objects.get(kind=kind))
        sync.sync()
    assert (survey.of(study).finished, survey.of(study).spent) == (True, estimate)
    assert "1 transcriber wrote 5 transcripts" in crowd("study", "report", "spoken")[0]
    crowd("export_corpus", "--corpus=spoken-hi", "--format=release", "--output", tmp_path / "out")
    assert (tmp_path / "out/speech/hi/metadata.csv").read_text().count(",rewritten,") == 5
