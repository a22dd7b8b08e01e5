"""What Review, Pairs and the other result pages say after a change."""

import csv

import pytest

from annotations.actions.content import sentences
from annotations.actions.work import review
from annotations.lib.errors import Refused
from annotations.models import Corpus, Import, Item, Pivot, Sentence
from annotations.models.roles import Role
from annotations.reports.installation.translations import as_csv
from tests import builders, raters
from tests.annotations.admin.researcher import PASSWORD, Researcher, at, here, said, upload


def test_work_that_became_surplus_is_not_just_approved(owner, collection):
    campaign = builders.publish(collection, limit=5)
    first = builders.complete(campaign)
    review.exclude(first, actor="test", reason="")
    assert str(first) in said(owner.open(at("review"), worker=first.worker_id))
    builders.complete(campaign)
    page = owner.send(at("review"), verdict="approve", chosen=first.pk)
    assert "Surplus: 1 of the 1 approved" in said(page)


def test_corrections_keep_the_rules_and_show_among_the_answers(collection, crowd):
    campaign = builders.publish(collection, limit=3)
    builders.fill(campaign)
    dropped, corrected, kept = Sentence.objects.filter(origin="worker").order_by("pk")
    for text, cause in [("A boy is running", "own letters"), ("लड़का", "Too short")]:
        with pytest.raises(Refused, match=cause):
            sentences.correct(corrected, text, actor="test")
    sentences.correct(corrected, "एक लड़की गा रही है", actor="test")
    sentences.drop(dropped, actor="test")
    rows = csv.DictReader(crowd("review_work", campaign.name)[0].splitlines())
    assert [(row["state"], row["answer"], row["as_written"]) for row in rows] == [
        ("dropped", dropped.text, ""),
        ("counted", "एक लड़की गा रही है", corrected.text),
        ("counted", kept.text, ""),
    ]


def test_a_frozen_corpus_downloads_under_its_name_and_can_be_deleted(owner, collection, tmp_path):
    raters.add_sentences(collection, tmp_path, "ta")
    choices = {"collection": collection.pk, "pair": "ta-en", "format": "csv"}
    owner.send(at("pairs") + "?pair=hi-en", name="v1", **choices)
    url = at("corpus", Corpus.objects.get(first_language="ta").pk)
    assert "v1.train.csv" in said(owner.open(url, format="csv"))
    assert "Deleted the corpus v1" in said(owner.send(url, delete="1"))
    owner.send(at("imports"), number=Import.objects.last().pk)
    assert not Sentence.objects.filter(language="ta").exists()


def test_a_reviewer_excludes_and_the_replacement_is_asked_for(owner, collection):
    builders.publish(collection, limit=1)
    reviewer = Researcher(Role.REVIEWER)
    reviewer.send(at("pivot", Pivot.objects.get(key="g000.gif").pk), exclude="1")
    job = reviewer.open(at("job", reviewer.open(at("jobs")).context["page"].rows[0].pk))
    assert "hi-gif now asks for g001.gif" in said(job)
    assert Item.objects.get(withdrawn=False).pivot.key == "g001.gif"
    passwords = dict.fromkeys(["new_password1", "new_password2"], f"{PASSWORD} 2")
    assert here(owner.send(at("reset-password", reviewer.user.pk), **passwords)) == at("team")


def test_a_sheet_of_page_texts_is_previewed_without_being_saved(owner, own_translations):
    sheet = b"".join(as_csv("fr")).decode().replace(",Envoyer,", ",Valider,")
    url = at("translations") + "?lang=fr"
    page = owner.send(url, file=upload("fr.csv", sheet), preview="1")
    assert "changes 1 text." in said(page) and "Now: Envoyer" in said(page)
    assert not own_translations.exists()
    owner.send(url, **page.context["form"].data)
    assert "Valider" in owner.open(url).text
    owner.send(url, undo="1")
    assert "Valider" not in owner.open(url).text


def test_direct_assessment_is_imported_and_ranked_in_the_browser(owner):
    rows = "".join(
        f"{n},w,{name},{at + n}\n" for n in range(9) for name, at in [("a", 9), ("b", 70)]
    )
    file = upload("da.csv", f"item,worker,system,score\n{rows}")
    owner.send(at("import") + "?what=ratings", file=file, task="da", name="wmt")
    assert "in 2 clusters: b; then a." in said(owner.open(at("report", "wmt")))
