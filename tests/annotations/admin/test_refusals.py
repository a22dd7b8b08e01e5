"""A refused form comes back filled in, with the error at its field."""

import html
import re

import pytest

from annotations.models import Collection, Corpus, Pivot, Sentence
from tests import builders
from tests.annotations.admin.researcher import Researcher, at, here, said, upload

BATCH = "HITId,WorkerId,AssignmentStatus,Input.gif,Answer.text\nh,w,Approved,g001.gif,{}\n"


def test_a_refused_job_returns_to_its_form_and_keeps_its_file(owner, collection):
    hindi, columns = builders.sentence("hi"), "pivot=Input.gif\nsentence=Answer.text"
    file = upload("batch.csv", BATCH.format(hindi))
    page = owner.send(f"{at('import')}?what=batch", file=file, column=columns)
    form = page.context["form"]
    assert form.errors == {"lang": ["“Task” set to describe needs “Language”."]}
    assert form["column"].value() == columns
    assert "Kept, unless you choose another: batch.csv" in said(page)
    assert "batch.csv" not in Researcher(name="other").open(here(page)).text
    assert 'data-job="done"' in owner.send(here(page), column=columns, lang="Hindi").text
    assert Sentence.objects.filter(pivot__key="g001.gif", text=hindi).exists()


def test_an_upload_that_fails_at_import_can_be_corrected(owner, collection):
    Collection.objects.create(name="second")
    seen = owner.send(at("upload"), file=upload("import_pivots.tsv", "new.gif\ta dog runs\n"))
    assert "import_pivots.tsv" in said(seen)
    page = owner.send(here(seen), **{"import": "1"})
    assert "several collections" in page.context["form"].errors["collection"][0]
    owner.send(here(owner.send(here(page), collection="second")), **{"import": "1"})
    assert Pivot.objects.get(key="new.gif").collection.name == "second"


def test_a_draft_over_its_budget_returns_to_the_campaign_form(owner, collection):
    page = owner.send(at("new-campaign"), collection=collection.pk, lang="Hindi", budget="0.01")
    form = page.context["form"]
    assert "Raise “Budget”, or publish less with “Limit”." in form.errors["budget"][0]
    assert form["lang"].value() == "Hindi"


@pytest.mark.parametrize(
    ("name", "field", "typed"),
    [
        ("pairs", "pair", "hi-xx-zz"),
        ("pairs", "keep", "75"),
        ("translations", "lang", "Tamul!"),
    ],
)
def test_a_typo_stays_in_its_field(owner, collection, name, field, typed):
    page = owner.open(at(name), **{field: typed})
    assert (page.status_code, list(page.context["form"].errors)) == (400, [field])
    assert f'value="{typed}"' in page.text


def test_a_typo_in_a_new_study_stays_in_its_field(owner, collection):
    page = owner.send(at("new-study"), plan="gif-paper", lang="Hindi, Tamul!")
    assert list(page.context["form"].errors) == ["lang"]
    assert 'value="Hindi, Tamul!"' in page.text


def test_the_next_step_is_a_link(owner):
    page = owner.open(at("pairs"))
    assert "There are no pivots yet. Upload pivots" in said(page)
    assert f'href="{at("upload")}"' in page.text.partition("<main")[2]


def test_a_files_name_stays_as_it_is_and_the_advice_names_the_box_to_tick(owner, collection):
    def send(**more):
        rows = f"g001.gif\t{builders.sentence('hi')}\nother.gif\t{builders.sentence('hi')}\n"
        return owner.send(at("import"), file=upload("import_pivots.tsv", rows), lang="hi", **more)

    page = send()
    assert "import_pivots.tsv" in page.context["form"].non_field_errors()[0]
    assert "Tick “Skip unknown pivots” to pass over them." in said(page)
    assert 'data-job="done"' in send(skip_unknown="on").text


def test_a_bonus_over_the_budget_says_where_to_raise_it(owner, collection):
    work = builders.complete(campaign := builders.publish(collection))
    page = owner.send(at("bonus", work.worker_id), campaign=campaign.pk, amount="500", earlier=0)
    assert "Use “Campaigns” (“Budget” set to 500.12) first." in said(page)
    assert page.context["form"]["amount"].value() == "500"


def test_a_small_form_comes_back_alone_and_then_returns_to_its_page(owner, collection):
    work = builders.complete(campaign := builders.publish(collection), builders.worker("Asha"))
    sentence = Sentence.objects.filter(answer__assignment=work).first()
    owner.send(at("account"), name="laptop")
    home, long = at("campaign", campaign.pk), "x" * 2001
    for url, button, field, wrong, right in [
        (at("change-campaign", campaign.pk), {}, "budget", "0.01", "50"),
        (at("payee", work.worker_id), {}, "payee", "a@b", "asha@okbank"),
        (at("review"), {"verdict": "reject", "chosen": work.pk}, "reason", " ", "Off topic."),
        (at("block", work.worker_id), {"block": "1"}, "reason", long, "Rude."),
        (at("pivot", sentence.pivot_id), {"exclude": "1"}, "reason", long, "A local joke."),
        (at("sentence", sentence.pk), {}, "text", long, None),
        (at("erase", work.worker_id), {}, "label", "w0", None),
        (at("account"), {}, "name", "laptop", None),
    ]:
        page = owner.post(url, button | {field: wrong}, headers={"Referer": home})
        form = page.context["form"]
        assert (page.status_code, [*form.errors], form[field].value()) == (400, [field], wrong)
        if right:
            hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text)
            again = {name: html.unescape(value) for name, value in hidden} | {field: right}
            assert owner.post(url, again, headers={"Referer": url}).url == home
    for row in (campaign, work, work.worker, sentence.pivot):
        row.refresh_from_db()
    assert (campaign.budget, work.reason, sentence.pivot.problem) == (
        50,
        "Off topic.",
        "A local joke.",
    )
    assert (work.worker.payee, work.worker.blocked) == ("asha@okbank", True)


def test_a_name_that_cannot_be_frozen_can_be_corrected(owner, collection):
    builders.complete(builders.publish(collection))
    page = owner.send(f"{at('pairs')}?pair=hi-en", name="first try")
    form = page.context["form"]
    assert ([*form.errors], form["name"].value()) == (["name"], "first try")
    owner.send(here(page), name="first")
    assert Corpus.objects.get(name="first").pairs.exists()


def test_a_reports_option_stays_in_its_field(owner, collection):
    page = owner.open(at("report", builders.publish(collection).name), seed="-1")
    assert (page.status_code, [*page.context["form"].errors]) == (400, ["seed"])


def test_a_choice_that_its_job_refuses_comes_back_at_its_field(owner, collection):
    page = owner.open(at("lift", builders.publish(collection).pk), hourly="0")
    assert "from 0.01" in page.context["form"].errors["hourly"][0]
    assert 'value="0"' in page.text
